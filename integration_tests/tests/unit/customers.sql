{# A whole chain, from CSV fixtures: the models between the sources and the subject run too. #}
{% call understudy.unit_test('customers', 'counts a refunded order, but not its value') %}
  {{ understudy.mock_source('raw', 'customers', fixture='source_customers') }}
  {{ understudy.mock_source('raw', 'orders', fixture='source_orders') }}
  {{ understudy.mock_source('raw', 'order_items', fixture='source_order_items') }}
  {{ understudy.mock_source('raw', 'payments', rows=[]) }}
  {{ understudy.expect_rows(fixture='expected_customers') }}
{% endcall %}
