name: shop
profile: shop

seed-paths: [../seeds, seeds]

flags:
  send_anonymous_usage_stats: false

vars:
  days_to_ship: 5
  understudy_skip_targets: [prod]
  understudy_fixtures:
    raw.customers: source_customers
    raw.orders: source_orders
    raw.order_items: source_order_items
    raw.payments: source_payments
    raw.products: source_products

models:
  +pre-hook: "{{ understudy.shim('guard') }}"
  shop:
    marts:
      +materialized: table

snapshots:
  +pre-hook: "{{ understudy.shim('guard') }}"

seeds:
  +pre-hook: "{{ understudy.shim('guard') }}"
  shop:
    # These stand in for a loader: the models read them as sources.
    raw_customers: &raw
      +enabled: "{{ target.name != 'unit_test' }}"
    raw_orders: *raw
    raw_order_items: *raw
    raw_payments: *raw
    raw_products: *raw
    fixtures:
      +enabled: "{{ target.name == 'unit_test' }}"
