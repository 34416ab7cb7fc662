{% macro unit_test(model=none, description=none, version=none, package=none, group=none, cte=none,
                   sql=none, now=none, vars=none, env_vars=none, macros=none) %}
  {% if not execute %}
    {# An error here would stop every dbt command, so the body is left for run time. #}
    {% do understudy.register_test(model, package, version, group) %}
    {{ return('') }}
  {% endif %}

  {% set case = {
    'model': model, 'description': description, 'version': version, 'package': package, 'group': group,
    'cte': cte, 'sql': sql, 'now': now, 'vars': vars, 'env_vars': env_vars, 'macros': macros,
    'mocks': [], 'expectations': [],
  } %}
  {% if not understudy.is_testing() %}
    {{ return(understudy.file_part(understudy.not_run_sql(case))) }}
  {% endif %}
  {% do understudy.open_case(case, varargs, kwargs) %}
  {{ return(understudy.close_case(case, caller() | trim if caller else '')) }}
{% endmacro %}
