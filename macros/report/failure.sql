{# The text that explains a failed case. `rows` come from `comparison_sql`. #}
{% macro failure_report(verdict, rows, left_out) %}
  {% set colors = flags.USE_COLORS or false %}
  {% set lines = [understudy.colored(verdict.title, 1, colors)] %}
  {% if rows %}
    {% set entries = understudy.paired(understudy.net_differences(rows)) %}
    {% set counts, legend = [], [] %}
    {% for mark, word, meaning in [('~', 'changed', 'expected -> actual'), ('-', 'missing', 'expected, not given'), ('+', 'extra', 'given, not expected')] %}
      {% set count = entries | selectattr('mark', 'eq', mark) | map(attribute='copies') | sum %}
      {% do counts.append(count ~ ' ' ~ word) if count %}
      {% do legend.append(mark ~ ' ' ~ word ~ ' (' ~ meaning ~ ')') if count %}
    {% endfor %}
    {% do lines.extend([
      'Rows: ' ~ ('at least ' if rows | length >= 2000 else '') ~ counts | join(', '), '',
      understudy.rows_table(verdict.compared, entries, colors), '',
      understudy.colored(legend | join('   '), 2, colors),
    ]) %}
  {% else %}
    {% do lines.append('No row came back, but that proves nothing: the subject filters or joins on a column that is NULL in every row.') %}
  {% endif %}
  {% for label, names in left_out %}
    {% do lines.append(label ~ ' leaves ' ~ names | join(', ') ~ ' NULL, which the model mentions. Add '
      ~ ('it' if names | length == 1 else 'them') ~ ' to the mock' ~ ('' if rows else ', even if only as null') ~ '.') %}
  {% endfor %}
  {{ return(lines | join('\n')) }}
{% endmacro %}

{# {missing, extra}, each [{cells, copies}] in order. A row on both sides differs only in its count. #}
{% macro net_differences(rows) %}
  {% set net = {} %}
  {% for row in rows | map('list') %}
    {% set cells = row[1:-1] %}
    {% set entry = net.setdefault(tojson(cells), {'cells': cells, 'count': 0, 'order': ('%8s' | format(cells[0]) if (cells[0] or 'x').isdigit() else '') ~ tojson(cells)}) %}
    {% do entry.update({'count': entry['count'] + row[-1] | int * (1 if row[0] == 'a_minus_b' else -1)}) %}
  {% endfor %}
  {% set sides = {'missing': [], 'extra': []} %}
  {% for entry in net.values() | sort(attribute='order', case_sensitive=true) %}
    {% do sides['extra' if entry['count'] > 0 else 'missing'].append({'cells': entry.cells, 'copies': entry['count'] | abs}) %}
  {% endfor %}
  {{ return(sides) }}
{% endmacro %}

{# Entries for `rows_table`. A missing row and an extra row that share half their cells are one changed row. #}
{% macro paired(sides) %}
  {% set changed = [] %}
  {% for missing in sides.missing %}
    {% set width = missing.cells | length %}
    {% set best = namespace(row=none, same=(width - 1) // 2) %}
    {# Both sides are in order, so in a long diff a row's partner is near its own place. #}
    {% set reach = [2, 20000 // (sides.missing | length * width)] | max %}
    {% for extra in sides.extra[[0, loop.index0 - reach] | max:loop.index0 + reach] if extra.copies and best.same < width - 1 %}
      {% set same = zip(missing.cells, extra.cells) | map('unique', case_sensitive=true) | map('list') | map('length') | select('eq', 1) | list | length %}
      {% if same > best.same %}
        {% set best.row, best.same = extra, same %}
      {% endif %}
    {% endfor %}
    {% if best.row %}
      {% set copies = [missing.copies, best.row.copies] | min %}
      {% do changed.append({'mark': '~', 'was': missing.cells, 'cells': best.row.cells, 'copies': copies}) %}
      {% do missing.update({'copies': missing.copies - copies}) %}
      {% do best.row.update({'copies': best.row.copies - copies}) %}
    {% endif %}
  {% endfor %}

  {% set entries = [] %}
  {% for mark, side in [('-', sides.missing), ('+', sides.extra)] %}
    {% for row in side if row.copies %}
      {% do entries.append(dict(row, mark=mark)) %}
    {% endfor %}
  {% endfor %}
  {{ return(entries + changed) }}
{% endmacro %}
