{# From the calls in a test file to a case, and from its verdict to the file's SQL. #}

{# Starts a `unit_test` block: the calls inside it now add to `case`. #}
{% macro open_case(case, extra, named) %}
  {% do understudy.hasten_lookups() %}
  {% set state = understudy.test_state() %}
  {% if state.get('open') %}
    {% do understudy.refuse('unit_test is inside another unit_test. Close the first with {% endcall %}.') %}
  {% endif %}
  {% do state.update({'case': case, 'open': true}) %}
  {% do understudy.check_arguments('unit_test', case | reject('in', ['mocks', 'expectations']) | list, extra, named) if extra or named %}
{% endmacro %}

{# Runs the case, given the text that its block left. Returns its part of the SQL that dbt runs as the test. #}
{% macro close_case(case, stray) %}
  {% if stray and modules.re.sub('--.*|/\\*[\\s\\S]*?\\*/', '', stray) | trim %}
    {% do understudy.refuse('This text belongs to no mock or expectation: ' ~ stray[:60]
      ~ '\nA table goes between {% call understudy.mock_ref(...) %} and {% endcall %}.') %}
  {% endif %}
  {% do understudy.test_state().update({'open': false}) %}
  {{ return(understudy.published(understudy.run_case(case))) }}
{% endmacro %}

{# `dbt compile` and `dbt docs generate` render tests too; they must neither run nor fail them. #}
{% macro is_testing() %}
  {{ return(flags.WHICH in ('test', 'build', 'retry', 'show')) }}
{% endmacro %}

{# Shows a failure's report, and returns the verdict's part of the file's SQL. #}
{% macro published(verdict) %}
  {% do understudy.test_state().setdefault('verdicts', []).append(verdict) %}
  {% if not verdict.passed %}
    {% do log(verdict.report ~ '\n', info=true) %}
  {% endif %}
  {{ return(understudy.file_part(verdict.sql)) }}
{% endmacro %}

{% macro file_part(sql) %}
  {% set state = understudy.test_state() %}
  {% do state.update({'parts': state.get('parts', 0) + 1}) %}
  {{ return(('\nunion all\n' if state.parts > 1 else '') ~ sql ~ '\n') }}
{% endmacro %}

{# Adds a mock or an expectation to the open case. #}
{% macro declare(role, call, block, extra, named) %}
  {% if not execute %}
    {% do understudy.register_test() %}
    {{ return('') }}
  {% endif %}
  {% set state = understudy.test_state() %}
  {% if not state.get('open') %}
    {% if not understudy.is_testing() %}
      {{ return('') }}
    {% endif %}
    {% do state.pop('case', none) %}
    {% do understudy.refuse(call.macro ~ ' must stand between {% call understudy.unit_test(...) %} and {% endcall %}.') %}
  {% endif %}
  {% do understudy.check_arguments(call.macro, call | reject('eq', 'macro') | list, extra, named) if extra or named %}
  {% do state.case[role].append(dict(call, block=block)) %}
  {{ return('') }}
{% endmacro %}
