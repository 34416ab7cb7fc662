sources:
  - name: raw
    schema: "{{ target.schema }}"
    tables:
      - name: customers
        identifier: raw_customers
        columns:
          - {name: id, data_type: integer, data_tests: [unique]}
          - {name: full_name, data_type: text}
          - {name: email, data_type: text}
          - {name: birth_date, data_type: date, config: {tags: [pii]}}
          - {name: country, data_type: text}
          - {name: signed_up_at, data_type: timestamp}
          - {name: is_deleted, data_type: boolean}
      - name: orders
        identifier: raw_orders
        columns:
          - {name: id, data_type: integer, data_tests: [unique]}
          - name: customer_id
            data_type: integer
            data_tests:
              - relationships:
                  arguments: {to: "source('raw', 'customers')", field: id}
          - {name: status, data_type: text}
          - {name: ship_country, data_type: text}
          - {name: ship_method, data_type: text}
          - {name: ordered_at, data_type: timestamp}
          - {name: is_test, data_type: boolean}
      - name: order_items
        identifier: raw_order_items
        columns:
          - {name: order_id, data_type: integer}
          - {name: line_number, data_type: integer}
          - {name: product_id, data_type: integer}
          - {name: quantity, data_type: integer}
          - {name: unit_price_cents, data_type: integer}
          - {name: discount_percent, data_type: integer}
      - name: payments
        identifier: raw_payments
        columns:
          - {name: id, data_type: integer}
          - {name: order_id, data_type: integer}
          - {name: amount_cents, data_type: integer}
          - {name: method, data_type: text}
          - {name: state, data_type: text}
          - {name: sent_at, data_type: timestamp}
      - name: products
        identifier: raw_products
        columns:
          - {name: id, data_type: integer, data_tests: [unique]}
          - {name: name, data_type: text}
          - {name: category, data_type: text}
          - {name: price_cents, data_type: integer}
          - {name: updated_at, data_type: timestamp}

models:
  - name: stg_customers
    columns:
      - {name: customer_id, data_tests: [unique, not_null]}
  - name: stg_orders
    columns:
      - {name: order_id, data_tests: [unique, not_null]}
      - name: ship_method
        data_tests:
          - accepted_values:
              arguments: {values: [standard, express]}
  - name: stg_order_items
    columns:
      - name: product_id
        data_tests:
          - relationships:
              arguments: {to: ref('stg_products'), field: product_id}
  - name: stg_payments
    columns:
      - {name: payment_id, data_tests: [unique]}
      - name: method
        data_tests:
          - accepted_values:
              arguments: {values: [card, transfer, voucher]}
  - name: stg_products
    columns:
      - {name: product_id, data_tests: [unique, not_null]}
