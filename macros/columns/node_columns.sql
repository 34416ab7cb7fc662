{#
  What is known of a node's columns, learnt once an invocation:
    columns  [{name, type or none}]
    closed   true if the node has no others, so that any other name is a mistake
    owner    the node, for messages
  `typed` names the columns whose types the caller has, and so need not ask the warehouse for.
#}
{% macro node_columns(node, overrides, typed=[]) %}
  {% set known = understudy.memo().setdefault('node_columns', {}) %}
  {% set key = node.unique_id ~ overrides.key %}
  {% set key = key if key in known or not typed else key ~ typed %}
  {% if key not in known %}
    {% set found = {'columns': understudy.seed_table(node).columns, 'closed': true} if node.resource_type == 'seed' and not understudy.on_v2()
      else understudy.columns_from_code(understudy.new_stage(overrides, true), node, typed) %}
    {% do known.update({node.unique_id ~ overrides.key if not found.get('untyped') else key: understudy.columns_of(node, found)}) %}
  {% endif %}
  {{ return(known.get(node.unique_id ~ overrides.key) or known[key]) }}
{% endmacro %}

{% macro columns_of(node, found) %}
  {{ return(dict(found, owner="'" ~ node.name ~ "'", names=found.columns | map(attribute='name') | list)) }}
{% endmacro %}

{# The subject's own columns, as its first run on the case's mocks would make them. #}
{% macro own_columns(stage) %}
  {% set probe = dict(understudy.new_stage(stage.overrides, true), mocks=dict(stage.mocks), walk_up=true) %}
  {{ return(understudy.columns_of(stage.subject, understudy.columns_from_code(probe, stage.subject, []))) }}
{% endmacro %}

{#
  A built table may be older than the code, so the code comes first: described by the warehouse if
  its inputs can be had, or else read as text. What is declared or built fills in the rest.
#}
{% macro columns_from_code(probe, node, typed) %}
  {% set query = (understudy.probed(probe, understudy.full_run, [node]) + [none])[0] if understudy.can_run(node) else none %}
  {% if not query %}
    {{ return(understudy.recorded_columns(node)) }}
  {% endif %}
  {% set listed = understudy.select_list_columns(query.code, {}) if node.resource_type != 'snapshot' else none %}
  {% set untyped = (listed or []) | rejectattr('type') | map(attribute='name') | map('lower') | list %}
  {% if listed and not probe.get('reads_rows') and not untyped | reject('in', typed | map('lower') | list) | list
    and not (node.config.get('contract') or {}).get('enforced') %}
    {{ return({'columns': listed, 'closed': true, 'untyped': untyped}) }}
  {% endif %}

  {# If the code names every column itself, built parents will do. A star needs their code too. #}
  {% for walk_up in [false, true] if walk_up or listed and not probe.get('walk_up') and not understudy.on_v2() %}
    {% do probe.update({'walk_up': walk_up, 'models': {}, 'stuck': false}) %}
    {% for columns in understudy.probed(probe, understudy.probe_columns, [node, query]) if columns %}
      {% set columns = understudy.with_lengths(columns, (listed or []) + understudy.declared_columns(node)) %}
      {% set open = probe.get('reads_rows') or probe.get('partial') and not listed or 'pivot' in query.code | lower %}
      {{ return({'columns': understudy.merged_columns(columns, understudy.recorded_columns(node).columns) if open else columns, 'closed': not open}) }}
    {% endfor %}
  {% endfor %}

  {% set recorded = understudy.recorded_columns(node) %}
  {% set listed = listed or understudy.listed_through_inputs(probe, query) %}
  {% if listed and not probe.get('reads_rows') %}
    {{ return({'columns': understudy.merged_columns(listed, recorded.columns)[:listed | length], 'closed': true}) }}
  {% endif %}
  {{ return(dict(recorded, closed=false)) }}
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

{% macro can_run(node) %}
  {{ return(understudy.has_sql(node) and not (understudy.on_v2() and understudy.v2_obstacle(node))) }}
{% endmacro %}

{% macro probe_columns(probe, node, query) %}
  {% do understudy.run_header(probe, node) if node.config.get('sql_header') %}
  {% do understudy.planned(probe, query.reads) %}
  {{ return(none if probe.stuck else understudy.query_columns(probe, query)) }}
{% endmacro %}

{# `attempt` on a probing stage, which is clean again afterwards. #}
{% macro probed(probe, action, arguments) %}
  {% set outcome = understudy.attempt(action, [probe] + arguments) %}
  {% do understudy.close_stage(probe) %}
  {% do probe.update({'tables': {}, 'scratch': [], 'headers': []}) %}
  {{ return(outcome) }}
{% endmacro %}

{# SQL that stands for an input while a node is probed, or none if its code should run. #}
{% macro probe_stand_in(probe, node) %}
  {% set learnt = understudy.memo().get('node_columns', {}).get(node.unique_id ~ probe.overrides.key) %}
  {% if node.resource_type == 'seed' and not understudy.on_v2() or learnt and learnt.closed and learnt.columns | map(attribute='type') | select | list | length == learnt.columns | length %}
    {{ return(understudy.typed_select(understudy.node_columns(node, probe.overrides).columns, 0)) }}
  {% endif %}
  {% set has_sql = understudy.can_run(node) %}
  {% if has_sql and probe.get('walk_up', true) %}
    {{ return(none) }}
  {% endif %}
  {% set built = understudy.built_relation(node) %}
  {% if built %}
    {{ return('select * from ' ~ built ~ ' limit 0') }}
  {% endif %}
  {# Declared columns may be only some, so a star over them proves nothing. #}
  {% set declared = understudy.declared_columns(node) %}
  {% if has_sql %}
    {{ return(none) }}
  {% elif not declared or declared | rejectattr('type') | list or understudy.on_v2() %}
    {% do probe.update({'stuck': true}) %}
    {{ return('select 1 as understudy_unknown') }}
  {% endif %}
  {% do probe.update({'partial': true}) %}
  {{ return(understudy.typed_select(declared, 0)) }}
{% endmacro %}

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
