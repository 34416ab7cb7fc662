macros:
  - name: branch_schema
    description: >
      The schema in which a branch builds: `z_pr_<branch>_<hash>_<target's schema>`, then any custom
      schema. No two branches share one, and it fits in 63 bytes. It is empty where no branch is
      named, so `generate_schema_name` can test for it.
    arguments:
      - name: custom_schema_name
        type: optional[string]
        description: The node's custom schema, as `generate_schema_name` receives it.
      - name: branch
        type: optional[string]
        description: The branch. By default, the environment variable `UNDERSTUDY_BRANCH`.
