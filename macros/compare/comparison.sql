{#
  SQL that follows a query's CTEs and gives the rows that differ: `which_diff` (a_minus_b for the
  subject's, b_minus_a for the expected), then c1, c2, ... as text, then `copies`.

  Both sides become text by the subject's types, and then one row for each distinct row with its
  count: `except` alone would hide a doubled row.
#}
{% macro comparison_sql(columns, table, precision) %}
  {% set cells, shape = [], [] %}
  {% for column in columns %}
    {% set expected = {} if not table.size
      else {'cells': table.columns[column.at]} if column.facts.kind in ('text', 'enum')
      else understudy.expected_column(table, column, precision) %}
    {% do cells.append(expected.get('cells')) %}
    {% do shape.append((column.name, column.type, expected.get('type'), expected.get('unfit'))) %}
  {% endfor %}
  {% set known, key = understudy.memo().setdefault('comparisons', {}), (shape, precision) | string %}
  {% if key not in known %}
    {% do known.update({key: understudy.comparison_frame(shape, precision)}) %}
  {% endif %}
  {% set rows = understudy.cell_rows(cells) if table.size else understudy.cell_rows(['\uffff'] * cells | length) ~ ' where 1 = 0' %}
  {{ return(known[key][0] ~ rows ~ known[key][1]) }}
{% endmacro %}

{# The comparison's SQL before and after the expected rows. #}
{% macro comparison_frame(shape, precision) %}
  {% set names = understudy.positional_names(shape | length) %}
  {% set actual, expected = [], [] %}
  {% for name, type, expected_type, unfit in shape %}
    {% set cell = names[loop.index0] %}
    {% set text = 'cast(' ~ cell ~ ' as ' ~ understudy.dialect().text ~ ')' %}
    {% if understudy.dialect().ignores_trailing_spaces %}
      {% set text = understudy.as_text(text, understudy.column_type(understudy.dialect().text)) %}
    {% endif %}
    {% if expected_type %}
      {% set type = understudy.column_type(expected_type) %}
      {% set value = understudy.as_text(understudy.from_cell(cell, type), type, precision) %}
      {# A value that the type cannot hold stays as written, and so equals nothing. #}
      {% set literals = [] %}
      {% for each in unfit %}
        {% do literals.append(understudy.literal(each)) %}
      {% endfor %}
      {% set text = 'case when ' ~ cell ~ ' in (' ~ literals | join(', ') ~ ') then ' ~ text ~ ' else ' ~ value ~ ' end' if unfit else value %}
    {% endif %}
    {% do expected.append(text ~ ' as ' ~ cell) %}
  {% endfor %}
  {% for name, type, _, _ in shape %}
    {% do actual.append(understudy.as_text(understudy.quoted(name), understudy.column_type(type), precision) ~ ' as ' ~ names[loop.index0]) %}
  {% endfor %}

  {% set opening = ' as (\n  select ' ~ names | join(', ') ~ ', count(*) as copies from (\n  select\n    ' %}
  {% set closing = '\n  ) understudy_text\n  group by ' ~ names | join(', ') ~ '\n)' %}
  {{ return([
    ',\nunderstudy_actual' ~ opening ~ actual | join(',\n    ') ~ '\n  from understudy_subject' ~ closing
      ~ ',\nunderstudy_expected' ~ opening ~ expected | join(',\n    ') ~ '\n  from ',
    closing ~ '\nselect * from (\n' ~ understudy.equality_sql(names + ['copies']) ~ '\n) understudy_differences',
  ]) }}
{% endmacro %}

{# {cells, type, unfit}. Without a type, the cells already are the text to compare. #}
{% macro expected_column(table, column, precision) %}
  {% set type = column.facts %}
  {% if type.kind not in ('integer', 'decimal') %}
    {% set fit = understudy.fitted(table, column.at, type) %}
    {% for cell in (fit.get('damaged') or [])[:1] %}
      {% do understudy.refuse_cell(table, column.at, fit.cells, cell, "cannot equal any value of the subject's type, " ~ type.name ~ '.') %}
    {% endfor %}
    {{ return({'cells': fit.cells, 'type': none if type.kind in ('boolean', 'date') else column.type, 'unfit': fit.unfit}) }}
  {% endif %}

  {# An exact number is never cast to the subject's type, which might round it into a match. #}
  {% set fit = understudy.fitted(table, column.at, column.any_number) %}
  {% set cells = modules.re.sub('(?<![^\uffff])(-?(?:0|[1-9][0-9]*))(?:\\.0+|(\\.[0-9]*[1-9])0+)(?=\uffff)', '\\1\\2', fit.cells) if '0\uffff' in fit.cells else fit.cells %}
  {% set cells = modules.re.sub('(?<![^\uffff])-0\uffff', '0\uffff', cells) if '-0\uffff' in cells else cells %}
  {% set scale = (modules.re.findall('\\.([0-9]+)\uffff', cells) + ['']) | map('length') | max if precision is not none else 0 %}
  {% if scale <= (precision or 0) %}
    {{ return({'cells': cells}) }}
  {% endif %}
  {{ return({'cells': cells, 'type': 'decimal(38,' ~ [scale, 30] | min ~ ')', 'unfit': fit.unfit}) }}
{% endmacro %}
