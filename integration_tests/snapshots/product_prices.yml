snapshots:
  - name: product_prices
    relation: ref('stg_products')
    config:
      unique_key: product_id
      strategy: timestamp
      updated_at: updated_at
      hard_deletes: invalidate
