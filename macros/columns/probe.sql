{# Running a node's code on inputs without rows, only to have the warehouse describe it. #}

{# `attempt` on a probing stage, which is clean again afterwards. #}
{% macro probed(probe, action, arguments) %}
  {% set outcome = understudy.attempt(action, [probe] + arguments) %}
  {% do understudy.close_stage(probe) %}
  {% do probe.update({'tables': {}, 'scratch': [], 'headers': []}) %}
  {{ return(outcome) }}
{% endmacro %}

{% macro probe_columns(probe, node, query) %}
  {% do understudy.run_header(probe, node) if node.config.get('sql_header') %}
  {% do understudy.planned(probe, query.reads) %}
  {{ return(none if probe.stuck else understudy.query_columns(probe, query)) }}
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

{% macro can_run(node) %}
  {{ return(understudy.has_sql(node) and not (understudy.on_v2() and understudy.v2_obstacle(node))) }}
{% endmacro %}
