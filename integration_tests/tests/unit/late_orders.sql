{# Overrides: the clock and a var. #}
{% call understudy.unit_test('late_orders', 'allows the days to ship, and no more',
  now='2024-02-10 08:00:00', vars={'days_to_ship': 2}) %}
  {% call understudy.mock_ref('stg_orders') %}
    order_id | customer_id | awaits_shipping | ship_method | order_date
    1        | 1           | true            | standard    | 2024-02-07
    2        | 1           | true            | standard    | 2024-02-08
  {% endcall %}
  {{ understudy.mock_ref('stg_customers', rows=[{'customer_id': 1}]) }}
  {{ understudy.expect_rows(rows=[{'order_id': 1, 'days_waiting': 3}]) }}
{% endcall %}
