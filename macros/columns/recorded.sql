{# What a node's properties and its table say of its columns. #}

{# The declared and the built columns together. Only a source is proven by its table. #}
{% macro recorded_columns(node) %}
  {% set relation = understudy.built_relation(node) %}
  {% set built = (understudy.attempt(understudy.describe, ['select * from ' ~ relation]) + [[]])[0] if relation else [] %}
  {% set declared = understudy.declared_columns(node) %}
  {% set columns = understudy.merged_columns(built, declared) %}
  {% for column in declared | selectattr('type') %}
    {% for same in columns if same.name | lower == column.name | lower and understudy.is_whole_type(column.type, same.type) %}
      {% do same.update({'type': column.type}) %}
    {% endfor %}
  {% endfor %}
  {{ return({'columns': columns, 'closed': node.resource_type in ('source', 'seed') and built | length > 0}) }}
{% endmacro %}

{# A declared `numeric` or `array` says less than the built `numeric(10,2)` or `integer[]`. #}
{% macro is_whole_type(declared, built) %}
  {{ return('(' in declared or understudy.column_type(declared).kind not in ('decimal', 'nested', 'other') or not built) }}
{% endmacro %}

{% macro declared_columns(node) %}
  {% set columns = [] %}
  {% for column in (node.get('columns') or {}).values() if '.' not in column.name %}
    {% set is_quoted = column.get('quote') or not understudy.is_all('\\w+|".+"|`.+`', column.name) %}
    {% do columns.append({'name': column.name if is_quoted else understudy.identifier_name(column.name), 'type': column.get('data_type')}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# `first`, its missing types taken from `second`, then the columns that only `second` has. #}
{% macro merged_columns(first, second) %}
  {% set others, columns = {}, [] %}
  {% for column in second %}
    {% do others.update({column.name | lower: column}) %}
  {% endfor %}
  {% for column in first %}
    {% set other = others.pop(column.name | lower, {}) %}
    {% do columns.append({'name': column.name, 'type': column.type or other.get('type')}) %}
  {% endfor %}
  {% for column in others.values() %}
    {% do columns.append(dict(column)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# DuckDB forgets the length of a `varchar(4)`. The project's code or properties still hold it. #}
{% macro with_lengths(columns, written) %}
  {% set lengths, merged = {}, [] %}
  {% for column in written if column.type and understudy.column_type(column.type).length %}
    {% do lengths.setdefault(column.name | lower, column.type) %}
  {% endfor %}
  {% for column in columns %}
    {% do merged.append(dict(column, type=lengths[column.name | lower]) if column.name | lower in lengths and column.type == 'VARCHAR' else column) %}
  {% endfor %}
  {{ return(merged) }}
{% endmacro %}

{# The node's table, or under --defer the one that it defers to; none if neither exists. #}
{% macro built_relation(node) %}
  {% set relation, deferred = understudy.node_relation(node), node.get('defer_relation') %}
  {% if node.resource_type == 'source' and node.relation_name and relation.identifier.strip('"`') | lower not in node.relation_name.split('.')[-1] | lower %}
    {# A file or a function that the adapter reads in place of a table. #}
    {{ return(node.relation_name) }}
  {% endif %}
  {% for path in [(relation.database, relation.schema, relation.identifier)] + ([(deferred.database, deferred.schema, deferred.alias)] if deferred else []) %}
    {% for found in understudy.attempt(understudy.existing_relation, path) if found %}
      {{ return(found) }}
    {% endfor %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro existing_relation(database, schema, identifier) %}
  {{ return(understudy.real_adapter().get_relation(database, schema, identifier)) }}
{% endmacro %}
