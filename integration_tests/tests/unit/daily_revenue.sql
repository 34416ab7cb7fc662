{# An incremental run: what is compared is the table after dbt's own strategy has run. #}
{% call understudy.unit_test('daily_revenue', 'loads the last day again, and no earlier one') %}
  {% call understudy.mock_this() %}
    order_date | order_count | revenue
    2024-02-01 | 1           | 10.00
    2024-02-02 | 1           | 20.00
  {% endcall %}
  {% call understudy.mock_ref('orders') %}
    order_date | stage    | subtotal | shipping
    2024-02-01 | complete | 999.00   | 0
    2024-02-02 | complete | 20.00    | 0
    2024-02-02 | open     | 5.00     | 2.50
    2024-02-03 | open     | 30.00    | null
  {% endcall %}
  {% call understudy.expect_rows() %}
    order_date | order_count | revenue
    2024-02-01 | 1           | 10.00
    2024-02-02 | 2           | 27.50
    2024-02-03 | 1           | 30.00
  {% endcall %}
{% endcall %}
