{#
  Stops a node that the unit-test target would build outside its own schemas. Many projects'
  `generate_schema_name` ignores the target, and would put fixture data in place of production's.
#}
{% macro shim_guard(arguments=[], named={}) %}
  {% if not execute or not understudy.on_unit_test_target() or not understudy.is_building() %}
    {{ return('') }}
  {% endif %}
  {% set schema, own = model.schema | lower, target.schema | lower %}
  {% if schema != own and not schema.startswith(own ~ '_') and model.config.materialized != 'ephemeral' %}
    {% do understudy.refuse("'" ~ model.name ~ "' would be built in the schema " ~ model.schema ~ ', outside the unit-test target\'s own ('
      ~ target.schema ~ ' and ' ~ target.schema ~ "_*). Make generate_schema_name start every schema with target.schema when target.name is '"
      ~ target.name ~ "'" ~ (", and use `schema` in place of this snapshot's `target_schema`." if model.config.get('target_schema') else '.')) %}
  {% endif %}
  {% do understudy.check_fixture_mapping() %}
  {{ return('') }}
{% endmacro %}

{# A misspelt key would leave a model running on something other than its fixture. #}
{% macro check_fixture_mapping() %}
  {% set index, mapping = understudy.node_index(), var('understudy_fixtures', {}) or {} %}
  {% if mapping is not mapping %}
    {% do understudy.refuse('The var understudy_fixtures must map each model or source.table to the name of a fixture seed.') %}
  {% endif %}
  {% for name in mapping | reject('in', index.refs) | reject('in', index.sources)
    if modules.re.sub('_v[^_]+$', '', name | string) not in index.refs and not understudy.is_disabled(name) %}
    {% do understudy.refuse("understudy_fixtures maps '" ~ name ~ "', which is no model or source.table. "
      ~ understudy.suggestion(name, index.refs | list + index.sources | list)) %}
  {% endfor %}
{% endmacro %}

{% macro is_disabled(name) %}
  {{ return(understudy.on_v2() or understudy.manifest().disabled_lookup.find(name, none) is not none) }}
{% endmacro %}
