# Spark, which needs Java 17 or later. Each target starts one server and stops it again.
.PHONY: test-spark test-spark-short bench-spark

SPARK_PYTEST := UNDERSTUDY_ENGINES=spark .venv-spark/bin/pytest -W "ignore:::pyspark.sql.connect.conf"
SPARK_TESTS := integration_tests/suite/test_verdicts.py helper/tests/test_on_spark.py
SPARK_SHORT_CASES := a[3458]_|a10_|a17_|a19_no_rows|a[12]_spark|b1_(reads_this|spark_partitions)|b13_spark_(refusal|write)|b4_run_query|b7_spark|b9_(deep|wide_array)_spark

.venv-spark/installed: requirements/dev.txt requirements/spark.txt
	$(PYTHON) -m venv .venv-spark
	.venv-spark/bin/python -m pip install --quiet --no-deps $(addprefix --requirement ,$^)
	.venv-spark/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# A killed process leaves its scratch table: see docs/warehouses/spark.md.
test-spark: .venv-spark/installed
	$(SPARK_PYTEST) -k "spark and not killed" $(SPARK_TESTS) \
		$(addprefix integration_tests/suite/test_,dbt_commands.py internals.py limits.py properties.py) \
		$(addprefix helper/tests/,diff/test_verdicts.py diff/test_properties.py scaffold/test_rows.py)

test-spark-short: .venv-spark/installed
	UNDERSTUDY_CASES='$(SPARK_SHORT_CASES)' $(SPARK_PYTEST) -k "not utils and not same_verdicts" $(SPARK_TESTS)

bench-spark: .venv-spark/installed
	PYTHONPATH=integration_tests/suite .venv-spark/bin/python -m benchmarks.spark_diff
