{# Statements go straight to the adapter: a project may override `run_query`, and so may a case. #}

{% macro run_sql(sql) %}
  {% do understudy.real_adapter().execute(sql, auto_begin=false, fetch=false) %}
{% endmacro %}

{% macro fetch_rows(sql) %}
  {% if understudy.dialect().has_cursor %}
    {# dbt would first guess an agate type for every column, which takes longer than a small query. #}
    {{ return(understudy.run_on_cursor(sql).fetchall()) }}
  {% endif %}
  {{ return(understudy.real_adapter().execute(sql, auto_begin=false, fetch=true)[1].rows) }}
{% endmacro %}

{# dbt offers no rollback, and keeps its own record of an open transaction, which a commit clears. #}
{% macro roll_back() %}
  {% do understudy.real_adapter().execute('rollback; begin', auto_begin=true) %}
  {% do understudy.real_adapter().commit() %}
{% endmacro %}
