# Snowflake and BigQuery, on their emulators. Each needs Linux, `unshare` and `ip`.
CLOUDS := snowflake bigquery
.PHONY: $(CLOUDS:%=test-%)

CLOUD_TESTS := integration_tests/suite/test_verdicts.py \
	$(addprefix integration_tests/suite/test_dbt_commands.py::test_, \
		a13_edits_count_under_partial_parsing a15_a_renamed_column_is_refused_before_the_rebuild \
		a18_a_wrong_test_fails_however_it_is_run a22_a_lost_subject_or_a_doubled_fixture_is_refused_on_every_run) \
	$(addprefix helper/tests/,diff/test_verdicts.py scaffold/test_rows.py scaffold/test_cloud_types.py)

# The connectors look for a cloud's metadata service and send telemetry. So that is switched off,
# and they run in a network namespace that has only the loopback interface.
OFFLINE := SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true AWS_EC2_METADATA_DISABLED=true NO_GCE_CHECK=true \
	unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' offline

$(CLOUDS:%=.venv-%-emulator/installed): .venv-%/installed: requirements/%.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps --requirement $<
	touch $@

$(CLOUDS:%=.venv-%/installed): .venv-%/installed: requirements/%.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps --requirement $<
	$(@D)/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

$(CLOUDS:%=test-%): test-%: .venv-%/installed .venv-%-emulator/installed
	UNDERSTUDY_ENGINES=$* $(OFFLINE) .venv-$*/bin/pytest -k "$* and not $*-utils" $(CLOUD_TESTS)
