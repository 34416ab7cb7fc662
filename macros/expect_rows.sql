{% macro expect_rows(rows=none, fixture=none, sql=none, precision=none, exclude_columns=none, before_merge=false) %}
  {{ return(understudy.declare('expectations', {
    'macro': 'expect_rows', 'rows': rows, 'fixture': fixture, 'sql': sql,
    'precision': precision, 'exclude_columns': exclude_columns, 'before_merge': before_merge,
  }, caller() if caller and execute else none, varargs, kwargs)) }}
{% endmacro %}

{# The generic test of the same name: a built model against an expected seed. #}
{% test expect_rows(model, compare_model=none, precision=none, exclude_columns=none) %}
  {% if not execute %}
    {{ config(tags=['unit_testing']) }}
    {% if target.name in var('understudy_skip_targets', []) %}{{ config(enabled=false) }}{% endif %}
    {{ return('') }}
  {% endif %}
  {{ return(understudy.built_model_case(model, compare_model,
    {'macro': 'expect_rows', 'precision': precision, 'exclude_columns': exclude_columns}, kwargs)) }}
{% endtest %}
