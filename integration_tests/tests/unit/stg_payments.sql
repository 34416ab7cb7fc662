{# The simplest test: one table in, one table out. A column left out of a mock is NULL. #}
{% call understudy.unit_test('stg_payments', 'keeps the latest state of each payment') %}
  {% call understudy.mock_source('raw', 'payments') %}
    id | state   | amount_cents | sent_at
    1  | pending | 1050         | 2024-02-01 11:00:00
    1  | settled | 1050         | 2024-02-01 12:00:00
    2  | failed  | 99           | 2024-02-01 11:30:00
  {% endcall %}
  {% call understudy.expect_rows() %}
    payment_id | state   | amount
    1          | settled | 10.50
    2          | failed  | 0.99
  {% endcall %}
{% endcall %}
