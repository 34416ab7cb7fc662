{# What `understudy scaffold` needs of a warehouse, beyond `interface.sql`. #}

{# SQL: a whole number that is the same for equal `values`, NULLs included, and itself never NULL.
   It only names rows while they are chosen: a collision costs a spare row, never a verdict. #}
{% macro row_hash(values) %}
  {{ return(adapter.dispatch('row_hash', 'understudy')(values)) }}
{% endmacro %}

{% macro default__row_hash(values) %}
  {{ return('hash(' ~ values | join(', ') ~ ')') }}
{% endmacro %}

{% macro postgres__row_hash(values) %}
  {{ return('hash_record_extended(row(' ~ values | join(', ') ~ '), 0)') }}
{% endmacro %}

{# The columns of a relation, each with its type and the SQL that reads it as a fixture's cell. #}
{% macro sampled_columns(relation) %}
  {% set columns = [] %}
  {% for column in understudy.describe('select * from ' ~ relation) %}
    {% set type = understudy.column_type(column.type) %}
    {% set sql = understudy.quoted(column.name) %}
    {% do columns.append({
      'name': column.name, 'type': type.name, 'kind': type.kind, 'length': type.length,
      'sql': sql, 'cell': understudy.as_cell(sql, type),
    }) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}
