{#
  Rendering on dbt v2, where a name can be given a new value for the model's own code but not for the
  macros that it calls. Those reach `ref` and `source` through the shim; all else is refused.
#}

{% macro refuse_on_v2(what) %}
  {% do understudy.refuse('On dbt v2 a case cannot ' ~ what ~ '. Run this test with dbt-core 1.x, or use the unit-test target.') %}
{% endmacro %}

{# What a case would have to do to run this node, if dbt v2 does not allow it. #}
{% macro v2_obstacle(node) %}
  {% set called = node.depends_on.get('macros') or [] %}
  {% if node.resource_type == 'snapshot' %}
    {{ return("run the snapshot '" ~ node.name ~ "'") }}
  {% elif node.package_name != model.package_name %}
    {{ return("run '" ~ node.name ~ "', a model of another package") }}
  {% elif node.config.get('sql_header') or 'set_sql_header' in node.raw_code %}
    {{ return("run the sql_header of '" ~ node.name ~ "'") }}
  {% elif modules.re.search('adapter\\.(?!quote|dispatch|type)|\\b(?:run_query|statement|load_\\w*relation|get_\\w*(?:column|relation|value|result)\\w*)\\b'
    ~ '|dbt_utils\\.(?:star|union_relations|unpivot|date_spine)\\b', node.raw_code ~ ' ' ~ called | join(' ')) %}
    {{ return("run '" ~ node.name ~ "', which inspects or queries the warehouse as it renders") }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}

{% macro rendered_on_v2(frame) %}
  {% set node, overrides, state = frame.node, frame.stage.overrides, understudy.test_state() %}
  {% set obstacle = understudy.v2_obstacle(node) %}
  {% do understudy.refuse_on_v2(obstacle) if obstacle %}
  {% set own_macros = node.resource_type == 'sql' or modules.re.search('(?m)^macro\\.(?!dbt(?:_duckdb|_postgres|_redshift|_snowflake|_bigquery|_spark|_databricks)?\\.|understudy\\.|\\w+\\.(?:ref|source)$)',
    (node.depends_on.get('macros') or []) | join('\n')) %}
  {% if own_macros and (overrides.vars or overrides.env_vars or overrides.now) and not frame.stage.probing %}
    {% do understudy.refuse_on_v2("apply now=, vars= or env_vars= to the macros that '" ~ node.name ~ "' calls") %}
  {% endif %}

  {# A macro could take a real relation to the real table. A bare name gives it an error. #}
  {% do frame.update({'names_only': true if own_macros else false}) %}
  {% do state.update({'frame': frame}) %}
  {% set names = {'ref': 'understudy.stand_in_ref', 'source': 'understudy.stand_in_source', 'is_incremental': 'understudy.v2_is_incremental',
    'flags': "{'WHICH': 'run', 'FULL_REFRESH': false}",
    'var': overrides.vars and 'understudy.v2_var', 'env_var': overrides.env_vars and 'understudy.v2_env_var',
    'run_started_at': overrides.now and 'understudy.frozen_instant(understudy.current_frame().stage.overrides.now)'} %}
  {% if node.resource_type != 'sql' %}
    {% do names.update({'this': 'understudy.node_relation(understudy.current_frame().node)', 'model': 'understudy.current_frame().node',
      'config': 'namespace(get=understudy.v2_config_get)'}) %}
  {% endif %}
  {% set opening = [] %}
  {% for name, value in names.items() if value %}
    {% do opening.append('{% set ' ~ name ~ ' = ' ~ value ~ ' %}') %}
  {% endfor %}
  {% set sql = render(opening | join ~ understudy.rewritten(node.raw_code, overrides) | replace('builtins.config(', 'understudy.v2_config(')) %}
  {% do state.update({'frame': none}) %}

  {% if own_macros and modules.re.search('\\b' ~ model.name ~ '\\b', sql) and model.name not in node.raw_code and model.name != node.name %}
    {% do understudy.refuse_on_v2("give `this` or `model` to the macros that '" ~ node.name ~ "' calls") %}
  {% endif %}
  {{ return(sql) }}
{% endmacro %}

{% macro is_rendering_on_v2() %}
  {{ return(execute and understudy.on_v2() and model.resource_type == 'test' and understudy.test_state().get('frame')) }}
{% endmacro %}

{% macro v2_is_incremental() %}
  {{ return(understudy.current_frame().incremental) }}
{% endmacro %}

{% macro v2_var(name) %}
  {% set values = understudy.current_frame().stage.overrides.vars %}
  {{ return(values[name] if name in values else var(name, *varargs, **kwargs)) }}
{% endmacro %}

{% macro v2_env_var(name) %}
  {% set values = understudy.current_frame().stage.overrides.env_vars %}
  {{ return(values[name] | string if name in values else env_var(name, *varargs, **kwargs)) }}
{% endmacro %}

{% macro v2_config() %}
  {{ return(varargs and kwargs and '' or '') }}
{% endmacro %}

{% macro v2_config_get(name, default=none) %}
  {% set value = understudy.current_frame().node.config.get(name) %}
  {{ return(default if value is none else value) }}
{% endmacro %}
