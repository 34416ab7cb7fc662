{# Where dbt-databricks differs from dbt-spark, whose macros it inherits. #}

{% macro databricks__dialect() %}
  {{ return(dict(understudy.spark__dialect(), file_format='delta')) }}
{% endmacro %}

{# It goes through dbt's strategy macros, which may give a list of statements. #}
{% macro databricks__strategy_sql(arguments) %}
  {% set strategy = config.get('incremental_strategy') %}
  {% if strategy in ('insert_overwrite', 'microbatch') %}
    {% do understudy.refuse("A later run by the strategy '" ~ strategy ~ "' cannot be tested on Databricks, where its result depends on the session. "
      ~ 'Compare the select alone, with before_merge=true.') %}
  {% endif %}
  {% set sql = understudy.default__strategy_sql(arguments) %}
  {% for statement in ([] if sql is string else sql[:-1]) %}
    {% do adapter.execute(statement) %}
  {% endfor %}
  {{ return(sql if sql is string else sql[-1]) }}
{% endmacro %}
