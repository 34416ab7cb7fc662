{# The model asks the warehouse for its columns while it renders, and sees the mock. #}
{% call understudy.unit_test('monthly_payments', 'has a column for each method') %}
  {% call understudy.mock_ref('stg_payments') %}
    method | state   | amount | updated_at
    card   | settled | 10.00  | 2024-02-01
    cheque | settled | 5.00   | 2024-02-29
  {% endcall %}
  {{ understudy.expect_rows(rows=[{'month': '2024-02-01', 'card_amount': 10, 'cheque_amount': 5}]) }}
{% endcall %}

{# The same macro, overridden with a return value. #}
{% call understudy.unit_test('monthly_payments', 'shows 0 for an unused method',
  macros={'payment_methods': ['voucher']}) %}
  {{ understudy.mock_ref('stg_payments', rows=[{'method': 'card', 'state': 'settled', 'amount': 10}]) }}
  {{ understudy.expect_rows(rows=[{'voucher_amount': 0, 'payment_count': 1}]) }}
{% endcall %}
