{# `ref` and `source` as the project's shim calls them. Off the unit-test target they are dbt's own. #}

{% macro on_unit_test_target() %}
  {{ return(target.name == var('understudy_target', 'unit_test')) }}
{% endmacro %}

{% macro shim_ref(arguments, named) %}
  {% if understudy.is_rendering_on_v2() %}
    {{ return(understudy.stand_in_ref(*arguments, **named)) }}
  {% elif not understudy.on_unit_test_target() %}
    {{ return(builtins.ref(*arguments, **named)) }}
  {% endif %}
  {{ return(understudy.fixture_relation(understudy.mapped_fixture(arguments[-1], named.get('version') or named.get('v')))
    or builtins.ref(*arguments, **named)) }}
{% endmacro %}

{% macro shim_source(arguments, named) %}
  {% if understudy.is_rendering_on_v2() %}
    {{ return(understudy.stand_in_source(*arguments)) }}
  {% elif not understudy.on_unit_test_target() %}
    {{ return(builtins.source(*arguments)) }}
  {% endif %}
  {% set name = arguments | join('.') %}
  {% set relation = understudy.fixture_relation(understudy.mapped_fixture(name)) %}
  {% if relation or not execute or not understudy.is_building() %}
    {{ return(relation or builtins.source(*arguments)) }}
  {% elif model.resource_type == 'test' %}
    {{ return(understudy.empty_source(understudy.find_source(*arguments))) }}
  {% endif %}
  {% do understudy.refuse("The source " ~ name ~ " has no fixture, and '" ~ model.name ~ "' reads it under the unit-test target. Add to the var"
    ~ " understudy_fixtures:\n\n  " ~ name ~ ': <name of a fixture seed>\n\nOr map this model to a fixture, or leave it out of the selection.') %}
{% endmacro %}

{% macro is_building() %}
  {{ return(flags.WHICH not in ('compile', 'generate', 'freshness', 'list', 'ls')) }}
{% endmacro %}

{# The fixture's name for a model or `source.table`. `orders_v2` names one version, `orders` all. #}
{% macro mapped_fixture(name, version=none) %}
  {% set mapping = var('understudy_fixtures', {}) %}
  {{ return(mapping.get(name ~ '_v' ~ version) or mapping.get(name) if mapping is mapping else none) }}
{% endmacro %}

{# What a node reads in place of a mapped one; none if it should read the real one. #}
{% macro fixture_relation(fixture) %}
  {% set own = understudy.mapped_fixture(model.name, model.get('version')) if model.resource_type in ('model', 'snapshot') else none %}
  {% if own %}
    {{ return(understudy.stand_down(own)) }}
  {% elif not fixture or not execute %}
    {{ return(fixture and builtins.ref(fixture)) }}
  {% endif %}
  {% set seed = understudy.find_ref(fixture) %}
  {% set parents = model.get('depends_on', {}).get('nodes', []) %}
  {% if model.resource_type == 'test' and understudy.is_building() and not understudy.on_v2()
    and seed.unique_id not in parents + understudy.ancestors(model) | list %}
    {# dbt parses a generic test without the shim, so nothing makes this one wait for the seed. #}
    {{ return(understudy.table_for_test(understudy.seed_select(seed))) }}
  {% elif model.resource_type in ('model', 'snapshot') %}
    {% do understudy.shim_guard() %}
  {% endif %}
  {{ return(understudy.node_relation(seed)) }}
{% endmacro %}

{# A mapped model stays in the DAG, so that its tests and exposures still parse, but depends on its
   fixture alone and builds nothing. #}
{% macro stand_down(fixture) %}
  {% if not execute %}
    {% do config(enabled=false) if model.resource_type == 'snapshot' else config(materialized='understudy_mapped') %}
    {{ return(builtins.ref(fixture)) }}
  {% endif %}
  {# dbt still renders it. Its macros then ask the warehouse nothing, as while parsing. #}
  {% do understudy.bind({'execute': false}) if not understudy.on_v2() %}
  {{ return(understudy.node_relation(understudy.find_ref(fixture))) }}
{% endmacro %}

{% materialization understudy_mapped, default %}
  {% call noop_statement('main', message='MAPPED') %}-- A fixture stands in for this model.{% endcall %}
  {{ return({'relations': []}) }}
{% endmaterialization %}

{# A source's own data tests must not read production when it has no fixture. #}
{% macro empty_source(source) %}
  {% do log(source.source_name ~ '.' ~ source.name ~ ' has no fixture, so ' ~ model.name ~ ' checks no rows.', info=true) %}
  {% set columns = understudy.node_columns(source, {'key': ''}).columns or [{'name': 'understudy_unknown', 'type': none}] %}
  {{ return(understudy.table_for_test(understudy.typed_select(columns, 0))) }}
{% endmacro %}

{# A temporary table, which lasts until dbt closes this test's connection. #}
{% macro table_for_test(sql) %}
  {% if understudy.on_v2() %}
    {{ return('(' ~ sql ~ ')') }}
  {% endif %}
  {{ return(understudy.create_scratch_table('understudy_' ~ local_md5(invocation_id ~ model.unique_id ~ modules.datetime.datetime.now())[:12], sql)) }}
{% endmacro %}
