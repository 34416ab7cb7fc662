shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: dev.duckdb}
    prod: {type: duckdb, path: prod.duckdb}
    unit_test: {type: duckdb, path: dev.duckdb, schema: unit_test}
