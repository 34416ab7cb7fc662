{# A snapshot: its history after the run. #}
{% call understudy.unit_test('product_prices', 'closes changed and withdrawn prices', now='2024-03-05 00:00:00') %}
  {% call understudy.mock_this() %}
    product_id | price | updated_at | dbt_valid_from | dbt_valid_to
    1          | 10.00 | 2024-01-01 | 2024-01-01     | null
    2          | 40.00 | 2024-01-01 | 2024-01-01     | null
  {% endcall %}
  {% call understudy.mock_ref('stg_products') %}
    product_id | price | updated_at
    1          | 12.00 | 2024-03-01
  {% endcall %}
  {% call understudy.expect_rows() %}
    product_id | price | dbt_valid_from | dbt_valid_to
    1          | 10.00 | 2024-01-01     | 2024-03-01
    1          | 12.00 | 2024-03-01     | null
    2          | 40.00 | 2024-01-01     | 2024-03-05
  {% endcall %}
{% endcall %}
