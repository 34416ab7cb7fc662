name: understudy
version: "0.1.0"
config-version: 2
require-dbt-version: [">=1.10.0", "<3.0.0"]

# The package installs macros only: no model, seed or test may reach a user's project.
# dbt v2 takes an empty list for the default, so these name a folder that does not exist.
macro-paths: [macros]
model-paths: [none]
seed-paths: [none]
test-paths: [none]
snapshot-paths: [none]
analysis-paths: [none]
