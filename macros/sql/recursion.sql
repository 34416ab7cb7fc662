{# For the warehouses that take `with recursive` only at the start of a statement. #}

{# SQL: a list of CTEs, with the CTEs of each one that opens with `with recursive` moved out in front of it. #}
{% macro with_recursion_outermost(sql) %}
  {% set lexed = understudy.lexed(sql) %}
  {% set ctes, names = [], [] %}
  {% for step in understudy.split_query(lexed.code).ctes %}
    {% set inner = understudy.split_query(step.body) %}
    {% set is_recursive = 'recursive' in inner.opening | lower %}
    {% for cte in inner.ctes if is_recursive %}
      {% if cte.name | lower in names %}
        {% do understudy.refuse("Two recursive models of this case have a CTE named '" ~ cte.name
          ~ "', and this warehouse needs both in one with. Rename one, or mock one of the models.") %}
      {% endif %}
      {% do names.append(cte.name | lower) %}
      {% do ctes.append(cte.text) %}
    {% endfor %}
    {% do ctes.append(step.written ~ ' as (\n' ~ understudy.filled(inner.final, inner.groups) ~ '\n)' if is_recursive else step.text) %}
  {% endfor %}
  {{ return('with recursive ' ~ understudy.unlexed(ctes | join(',\n'), lexed.strings) if names else sql) }}
{% endmacro %}

{# SQL: a select of `items` from a query's rows. What `assembled` made needs no subquery for that. #}
{% macro selected_from(sql, items) %}
  {% set ending = '\nselect * from understudy_subject' %}
  {% if sql.endswith(ending) %}
    {{ return(sql[:-(ending | length)] ~ '\nselect ' ~ items ~ ' from understudy_subject') }}
  {% endif %}
  {{ return('select ' ~ items ~ ' from (\n' ~ sql ~ '\n) understudy_rows') }}
{% endmacro %}
