{# The seed shipping_rates is not mocked, so it supplies its own rows. #}
{% call understudy.unit_test('orders', 'compares what was paid with what was ordered') %}
  {% call understudy.mock_ref('stg_orders') %}
    order_id | ship_country | ship_method
    1        | US           | standard
    2        | US           | standard
    3        | IS           | express
  {% endcall %}
  {% call understudy.mock_ref('stg_order_items') %}
    order_id | amount
    1        | 60.00
    1        | 40.00
    2        | 20.00
    3        | 5.00
  {% endcall %}
  {% call understudy.mock_ref('stg_payments') %}
    order_id | state   | amount
    1        | settled | 100.00
    2        | settled | 15.00
    3        | failed  | 5.00
  {% endcall %}
  {% call understudy.expect_rows() %}
    order_id | subtotal | shipping | balance | payment_status
    1        | 100.00   | 0        | 0       | paid
    2        | 20.00    | 1.50     | 5.00    | part paid
    3        | 5.00     | null     | 5.00    | unpaid
  {% endcall %}
{% endcall %}

{# One CTE needs only the inputs that it reads. #}
{% call understudy.unit_test('orders', 'adds up settled payments only', cte='payments') %}
  {% call understudy.mock_ref('stg_payments') %}
    order_id | state   | amount
    1        | settled | 4.00
    1        | settled | 6.00
    1        | failed  | 50.00
  {% endcall %}
  {{ understudy.expect_rows(rows=[{'order_id': 1, 'paid': 10}]) }}
{% endcall %}
