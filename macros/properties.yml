macros:
  - name: unit_test
    description: One case. Its call block holds any number of mocks and exactly one expectation.
    arguments:
      - {name: model, type: "optional[string]", description: The model or snapshot to test.}
      - {name: description, type: "optional[string]", description: What the case shows.}
      - {name: version, type: any, description: The model's version.}
      - {name: package, type: "optional[string]", description: The model's package.}
      - {name: group, type: "optional[string]", description: The group of a private model.}
      - {name: cte, type: "optional[string]", description: Test this CTE of the model.}
      - {name: sql, type: "optional[string]", description: A Jinja query in place of a model.}
      - {name: now, type: "optional[string]", description: The moment at which clocks stand still.}
      - {name: vars, type: "optional[dict[string, any]]", description: What `var` returns.}
      - {name: env_vars, type: "optional[dict[string, any]]", description: What `env_var` returns.}
      - {name: macros, type: "optional[dict[string, any]]", description: What each macro returns.}

  - name: mock_ref
    description: The rows of a model, seed or snapshot, from a call block, `rows`, `fixture` or `sql`.
    arguments:
      - {name: name, type: string, description: As in `ref`.}
      - &rows {name: rows, type: "optional[list[dict[string, any]]]", description: A dict for each row.}
      - &fixture {name: fixture, type: "optional[string]", description: A CSV file below `fixtures/`.}
      - &sql {name: sql, type: "optional[string]", description: A query that gives the rows.}
      - &types {name: types, type: "optional[dict[string, string]]", description: Warehouse types by column.}
      - {name: version, type: any, description: As in `ref`.}
      - {name: package, type: "optional[string]", description: As in `ref`.}

  - name: mock_source
    description: The rows of a source's table, from a call block, `rows`, `fixture` or `sql`.
    arguments:
      - {name: source_name, type: string, description: As in `source`.}
      - {name: table_name, type: string, description: As in `source`.}
      - *rows
      - *fixture
      - *sql
      - *types

  - name: mock_this
    description: What an incremental model or a snapshot holds before the run.
    arguments: [*rows, *fixture, *sql, *types]

  - name: expect_rows
    description: The rows that the subject must give, in any order. Columns left out are not compared.
    arguments:
      - *rows
      - *fixture
      - *sql
      - &precision {name: precision, type: "optional[integer]", description: Decimal places to round to.}
      - &exclude {name: exclude_columns, type: "optional[list[string]]", description: Columns not to compare.}
      - {name: before_merge, type: bool, description: "Compare the select, not the table that results."}

  - name: test_expect_rows
    description: A generic test that compares a built model with an expected seed.
    arguments:
      - {name: model, type: relation, description: The built model.}
      - {name: compare_model, type: relation, description: The expected seed.}
      - *precision
      - *exclude

  - name: expect_no_rows
    description: The subject must give no row.

  - name: shim
    description: What a project's `ref`, `source` and hooks call for the unit-test target.
    arguments:
      - {name: call, type: string, description: "`ref`, `source`, `guard` or `seeded`."}
      - {name: arguments, type: "list[any]", description: The call's arguments.}
      - {name: named, type: "dict[string, any]", description: The call's named arguments.}
