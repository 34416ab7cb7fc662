{# A macro, tested through a query in place of a model. #}
{% call understudy.unit_test(sql="select {{ dollars('1999') }} as price", description='turns cents into dollars') %}
  {{ understudy.expect_rows(rows=[{'price': 19.99}]) }}
{% endcall %}
