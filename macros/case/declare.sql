{# From the calls in a test file to a case, and from its verdict to the file's SQL. #}

{# Runs one `unit_test` block. Returns its part of the SQL that dbt then runs as the test. #}
{% macro case_in_file(case, body, extra, unknown) %}
  {% set state = understudy.test_state() %}
  {% if not understudy.is_testing() %}
    {{ return(understudy.file_part(understudy.not_run_sql(case))) }}
  {% endif %}
  {% if state.get('open') %}
    {% do understudy.refuse('unit_test is inside another unit_test. Close the first with {% endcall %}.') %}
  {% endif %}

  {% do state.update({'case': case, 'open': true}) %}
  {% if extra or unknown %}
    {% do understudy.refuse_arguments('unit_test', case | reject('in', ['mocks', 'expectations']) | list, extra, unknown) %}
  {% endif %}
  {% set stray = body() | trim if body else '' %}
  {% if stray and modules.re.sub('--.*|/\\*[\\s\\S]*?\\*/', '', stray) | trim %}
    {% do understudy.refuse('This text belongs to no mock or expectation: ' ~ stray[:60]
      ~ '\nA table goes between {% call understudy.mock_ref(...) %} and {% endcall %}.') %}
  {% endif %}
  {% do state.update({'open': false}) %}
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
{% macro declare(role, call, body, extra, unknown) %}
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
  {% if extra or unknown %}
    {% do understudy.refuse_arguments(call.macro, call | reject('eq', 'macro') | list, extra, unknown) %}
  {% endif %}
  {% do state.case[role].append(dict(call, block=body()) if body else call) %}
  {{ return('') }}
{% endmacro %}

{% macro refuse_arguments(macro_name, accepted, extra, unknown) %}
  {% if not accepted or not unknown %}
    {% do understudy.refuse(macro_name ~ ' got too many arguments. It takes ' ~ (accepted | join(', ') or 'none') ~ '.') %}
  {% endif %}
  {% set name = unknown | first %}
  {% do understudy.refuse(macro_name ~ (" got '" ~ name ~ "' twice." if name in accepted
    else " has no argument '" ~ name ~ "'. " ~ understudy.suggestion(name, accepted))) %}
{% endmacro %}
