{# Statements go straight to the adapter: a project may override `run_query`, and so may a case. #}

{% macro run_sql(sql) %}
  {% do understudy.real_adapter().execute(sql, auto_begin=false, fetch=false) %}
{% endmacro %}

{% macro fetch_rows(sql) %}
  {{ return(understudy.real_adapter().execute(sql, auto_begin=false, fetch=true)[1].rows) }}
{% endmacro %}

{# dbt offers no rollback, and keeps its own record of an open transaction, which a commit clears. #}
{% macro roll_back() %}
  {% do understudy.real_adapter().execute('rollback; begin', auto_begin=true) %}
  {% do understudy.real_adapter().commit() %}
{% endmacro %}
