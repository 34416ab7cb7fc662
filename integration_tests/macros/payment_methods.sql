{# The methods that the payments hold, asked of the warehouse while a model renders. #}
{% macro payment_methods() %}
  {% set query = 'select distinct method from ' ~ ref('stg_payments') ~ ' order by method' %}
  {{ return(run_query(query).columns[0].values() | list if execute else []) }}
{% endmacro %}
