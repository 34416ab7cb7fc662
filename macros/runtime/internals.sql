{#
  All that the macros take from dbt beyond its documented Jinja context. dbt v2 offers none of it,
  so each use sits behind `on_v2`. `test_internals.py` says when one of these moves.
#}

{% macro on_v2() %}
  {{ return(dbt_version[0] != '1') }}
{% endmacro %}

{# A dict that all threads share for one invocation, from parsing on. #}
{% macro memo() %}
  {% if understudy.on_v2() %}
    {{ return(graph.setdefault('understudy', {})) }}
  {% endif %}
  {# `graph` is saved for partial parsing and replaced after it. This package's own vars are neither. #}
  {{ return(builtins.ref.config.dependencies['understudy'].vars.vars) }}
{% endmacro %}

{# The adapter, also while a subject renders and `adapter` is a stand-in. #}
{% macro real_adapter() %}
  {{ return(adapter if understudy.on_v2() else builtins.adapter) }}
{% endmacro %}

{# The driver's description of a query's columns, which knows more of a type than dbt passes on. #}
{% macro result_columns(sql) %}
  {{ return(builtins.adapter.add_query(sql, auto_begin=false)[1].description) }}
{% endmacro %}
