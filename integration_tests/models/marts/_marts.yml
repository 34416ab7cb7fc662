models:
  - name: orders
    columns:
      - {name: order_id, data_tests: [unique, not_null]}
  - name: customers
    data_tests:
      # Under `dbt build --target unit_test`, the whole DAG is built on the source fixtures.
      - understudy.expect_rows:
          arguments:
            compare_model: ref('expected_customers')
          config:
            enabled: "{{ target.name == 'unit_test' }}"
    columns:
      - {name: customer_id, data_tests: [unique, not_null]}
