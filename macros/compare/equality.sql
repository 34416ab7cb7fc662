{# SQL: the rows that only one of `understudy_actual` and `understudy_expected` has. #}
{% macro equality_sql(names) %}
  {% if dbt_utils is defined and dbt_utils.test_equality is defined %}
    {% set sides = [] %}
    {% for name in ('understudy_actual', 'understudy_expected') %}
      {% do sides.append(api.Relation.create(identifier=name, type='cte', quote_policy={'identifier': false}).include(database=false, schema=false)) %}
    {% endfor %}
    {{ return(dbt_utils.test_equality(sides[0], sides[1], compare_columns=names) | trim) }}
  {% endif %}
  {% set sql %}
  select 'a_minus_b' as which_diff, {{ names | join(', ') }}
  from (select * from understudy_actual {{ dbt.except() | trim }} select * from understudy_expected) understudy_extra
  union all
  select 'b_minus_a' as which_diff, {{ names | join(', ') }}
  from (select * from understudy_expected {{ dbt.except() | trim }} select * from understudy_actual) understudy_missing
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
