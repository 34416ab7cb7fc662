name: understudy
version: "0.1.0"
config-version: 2
require-dbt-version: [">=1.10.0", "<3.0.0"]

# The package installs macros only: no model, seed or test may reach a user's project.
macro-paths: [macros]
model-paths: []
seed-paths: []
test-paths: []
snapshot-paths: []
analysis-paths: []
