{# From cells to SQL. Every cell is a string literal, and each column is cast once. #}

{# SQL: a `from` item with the text columns c1, c2, ... #}
{% macro cell_rows(columns) %}
  {% set packed = understudy.packed_rows(columns) if columns[0].count('\uffff') > 200 else none %}
  {% if packed %}
    {{ return(packed) }}
  {% endif %}
  {% set quoted = "'" ~ understudy.escaped(columns | join) | replace('\uffff', "'\uffff'") %}
  {% set literals = (quoted | replace("'\ufffe'", 'null')).split('\uffff')[:-1] %}
  {% set size = literals | length // columns | length %}
  {% set rows = zip(*(literals | batch(size))) | map('join', ', ') | list %}
  {{ return(understudy.literal_rows(understudy.positional_names(columns | length), rows)) }}
{% endmacro %}

{% macro positional_names(count) %}
  {{ return(('c' ~ range(1, count + 1) | join(' c')).split(' ')) }}
{% endmacro %}

{# SQL: `size` rows of `columns`, each {name, type, cells}. One without cells is NULL. #}
{% macro typed_select(columns, size) %}
  {% set select = understudy.select_list(columns) %}
  {{ return(understudy.with_rows(select, columns | selectattr('cells') | map(attribute='cells') | list, size) if size else select ~ '\n  limit 0') }}
{% endmacro %}

{% macro with_rows(select, cells, size) %}
  {{ return(select ~ '\n  from ' ~ understudy.cell_rows(cells or ['\ufffe\uffff' * size])) }}
{% endmacro %}

{% macro select_list(columns) %}
  {% set known, items, given = understudy.memo().setdefault('select_items', {}), [], [] %}
  {% for column in columns %}
    {% do given.append(column) if column.get('cells') %}
    {% set key = (column.name, column.type, column.get('cells') and given | length) %}
    {% do known.update({key: understudy.select_item(*key)}) if key not in known %}
    {% do items.append(known[key]) %}
  {% endfor %}
  {{ return('  select\n    ' ~ items | join(',\n    ')) }}
{% endmacro %}

{% macro select_item(name, type_name, place) %}
  {% set type = type_name and understudy.column_type(type_name) %}
  {% set value = 'null' if not type else understudy.from_cell('c' ~ place, type) if place else 'cast(null as ' ~ type.cast_name ~ ')' %}
  {{ return(value ~ ' as ' ~ understudy.quoted(name)) }}
{% endmacro %}
