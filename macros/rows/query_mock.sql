{# A query's columns are cast to the node's types, once it is sure that no value changes by that. #}
{% macro query_mock_select(sql, described, columns, label) %}
  {% set items, recast = [], [] %}
  {% for column in columns %}
    {% set own = described[column.at] if column.at is not none else none %}
    {% set value = understudy.quoted(own.name) if own else 'null' %}
    {% do column.update({'type': own.type}) if own and not column.type %}
    {% if column.type and not (own and own.type | lower == column.type | lower) %}
      {% set value = 'cast(' ~ value ~ ' as ' ~ understudy.column_type(column.type).cast_name ~ ')' %}
      {% do recast.append(dict(own, wanted=column.type)) if own %}
    {% endif %}
    {% do items.append(value ~ ' as ' ~ understudy.quoted(column.name)) %}
  {% endfor %}
  {% if recast %}
    {% set table = understudy.query_table(sql, recast, label) %}
    {% for column in recast %}
      {% do understudy.held_cells(table, loop.index0, understudy.column_type(column.wanted)) %}
    {% endfor %}
  {% endif %}
  {{ return('  select ' ~ items | join(', ') ~ '\n  from (\n' ~ sql ~ '\n  ) understudy_rows') }}
{% endmacro %}
