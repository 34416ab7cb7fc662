{#
  Rows that differ, as an aligned table; unit tests and `understudy diff` share it. Each entry is
  {mark: '-', '+' or '~', cells, copies}, and a changed one has `was`, its other cells.
  It shows at most 8 rows of each mark and about 8 columns, the changed ones first.
#}
{% macro rows_table(names, entries, colors) %}
  {% set shown, hidden = [], [] %}
  {% for mark in ('-', '+', '~') %}
    {% set marked = entries | selectattr('mark', 'eq', mark) | list %}
    {% do shown.extend(marked[:8]) %}
    {% do hidden.extend(marked[8:]) %}
  {% endfor %}
  {% set places = understudy.shown_columns(names, shown) %}

  {% set grid = [[]] %}
  {% for place in places %}
    {% do grid[0].append(understudy.shown_cell(names[place])) %}
  {% endfor %}
  {% for entry in shown %}
    {% do grid.append([]) %}
    {% for place in places %}
      {% set cell = entry.cells[place] %}
      {% do grid[-1].append(understudy.shown_change(entry.was[place], cell) if entry.mark == '~' and entry.was[place] != cell else understudy.shown_cell(cell)) %}
    {% endfor %}
  {% endfor %}

  {% set lines = [] %}
  {% for row in grid %}
    {% set entry = shown[loop.index0 - 1] if not loop.first else {'mark': ' ', 'copies': 1} %}
    {% set color = {'-': 31, '+': 32, '~': 33, ' ': 1}[entry.mark] %}
    {% set cells = [] %}
    {% for cell in row %}
      {% set padding = ' ' * (grid | map(attribute=loop.index0) | map('length') | max - cell | length) if not loop.last else '' %}
      {% set is_same = entry.mark == '~' and entry.was[places[loop.index0]] == entry.cells[places[loop.index0]] %}
      {% do cells.append(understudy.colored(cell, color, colors and not is_same) ~ padding) %}
    {% endfor %}
    {% do lines.append('  ' ~ understudy.colored(entry.mark, color, colors) ~ ' ' ~ cells | join(' | ')
      ~ ('   (x' ~ entry.copies ~ ')' if entry.get('copies', 1) > 1 else '')) %}
  {% endfor %}
  {% set more = [(hidden | length ~ ' more rows') if hidden, (names | length - places | length) ~ ' more columns' if names | length > places | length] | select | list %}
  {% do lines.append('    ... and ' ~ more | join(', ')) if more %}
  {{ return(lines | join('\n')) }}
{% endmacro %}

{# The places of the columns to show: the first two, the changed ones, then as many as fit. #}
{% macro shown_columns(names, entries) %}
  {% set all = range(names | length) | list %}
  {% set changed = [] %}
  {% for place in all %}
    {% for entry in entries if entry.mark == '~' and entry.was[place] != entry.cells[place] %}
      {% do changed.append(place) %}
    {% endfor %}
  {% endfor %}
  {{ return(((all[:2] + changed + all) | unique | list)[:8] | sort) }}
{% endmacro %}

{# NULL, or the text: in quotes if it is empty, padded, or could be taken for something else. #}
{% macro shown_cell(cell, start=0) %}
  {% if cell is none %}
    {{ return('NULL') }}
  {% endif %}
  {% set text = cell | string %}
  {% set text = ('...' if start else '') ~ text[start:start + 40] ~ ('...' if text | length > start + 40 else '') %}
  {% if modules.re.search('[\u0000-\u001f\u007f-\u00a0\u00ad\u2000-\u200f\u2028-\u202f\ufeff\u0300-\u036f]', text) %}
    {{ return(tojson(text)) }}
  {% endif %}
  {{ return('"' ~ text ~ '"' if modules.re.search('(?i)^$|^null$|^[ "]| $|\\|| -> ', text) else text) }}
{% endmacro %}

{# `old -> new`. Long texts are shown from just before where they part. #}
{% macro shown_change(old, new) %}
  {% set common = namespace(length=0) %}
  {% if old is string and new is string and old[:30] == new[:30] %}
    {% for step in (1048576, 65536, 4096, 256, 16, 1) %}
      {% for _ in range(16) if old[:common.length + step] == new[:common.length + step] %}
        {% set common.length = common.length + step %}
      {% endfor %}
    {% endfor %}
  {% endif %}
  {% set start = [0, common.length - 10] | max %}
  {{ return(understudy.shown_cell(old, start) ~ ' -> ' ~ understudy.shown_cell(new, start)) }}
{% endmacro %}

{% macro colored(text, code, colors) %}
  {{ return('\u001b[' ~ code ~ 'm' ~ text ~ '\u001b[0m' if colors else text) }}
{% endmacro %}
