{# From cells to SQL. Every cell is a string literal, and each column is cast once. #}

{# SQL: a `from` item with the text columns c1, c2, ... #}
{% macro cell_rows(columns) %}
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
  {% set given = columns | selectattr('cells') | map(attribute='cells') | list if size else [] %}
  {% set shape = [] %}
  {% for column in columns %}
    {% do shape.append((column.name, column.type, true if size and column.cells else false)) %}
  {% endfor %}
  {% set known, key = understudy.memo().setdefault('select_lists', {}), shape | string %}
  {% if key not in known %}
    {% do known.update({key: understudy.typed_select_list(shape)}) %}
  {% endif %}
  {{ return(known[key] ~ ('\n  from ' ~ understudy.cell_rows(given or ['\ufffe\uffff' * size]) if size else '\n  limit 0')) }}
{% endmacro %}

{% macro typed_select_list(shape) %}
  {% set items, given = [], [] %}
  {% for name, type_name, has_cells in shape %}
    {% set type = understudy.column_type(type_name) if type_name else none %}
    {% do given.append(name) if has_cells %}
    {% set value = 'null' if not type
      else understudy.from_cell('c' ~ given | length, type) if has_cells
      else 'cast(null as ' ~ type.name ~ ')' %}
    {% do items.append(value ~ ' as ' ~ understudy.quoted(name)) %}
  {% endfor %}
  {{ return('  select\n    ' ~ items | join(',\n    ')) }}
{% endmacro %}
