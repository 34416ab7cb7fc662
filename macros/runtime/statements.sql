{# Statements go straight to the adapter: a project may override `run_query`, and so may a case. #}

{% macro run_sql(sql) %}
  {% do understudy.real_adapter().execute(sql, auto_begin=false, fetch=false) %}
{% endmacro %}

{% macro fetch_rows(sql) %}
  {{ return(understudy.real_adapter().execute(sql, auto_begin=false, fetch=true)[1].rows) }}
{% endmacro %}
