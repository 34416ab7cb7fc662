{#
  The engine's two ways in. Both take a case: `unit_test`'s arguments, with `mocks` and
  `expectations`, each a list of a macro's arguments plus `macro` (its name) and `block`.

  A case translated from a dbt unit test has `native`, and keeps dbt's meaning where ours is stricter.
#}

{# Returns the verdict: `passed`, `report`, `sql` (rows only if it failed), and what the case touched. #}
{% macro run_case(case) %}
  {% do understudy.test_state().update({'case': case}) %}
  {% do understudy.check_case(case) %}
  {{ return(understudy.guarded(understudy.judged_case, case)) }}
{% endmacro %}

{% macro judged_case(case) %}
  {% set expectation = case.expectations[0] %}
  {% set stage = understudy.staged_case(case) %}
  {% set query = understudy.subject_query(stage, expectation.get('before_merge')) %}
  {% set verdict = understudy.judge(stage, query, expectation) %}
  {% do understudy.close_stage(stage) %}
  {{ return(verdict) }}
{% endmacro %}

{# What the subject gives: {columns: [{name, type}], rows: [[cell or none]]}. #}
{% macro subject_rows(case) %}
  {% do understudy.test_state().update({'case': case}) %}
  {{ return(understudy.guarded(understudy.fetched_case, case)) }}
{% endmacro %}

{% macro fetched_case(case) %}
  {% set stage = understudy.staged_case(case) %}
  {% set query = understudy.subject_query(stage, (case.get('expectations') or [{}])[0].get('before_merge')) %}
  {% set columns = understudy.query_columns(stage, query) %}
  {% set rows = understudy.fetch_cells(understudy.assembled(stage, query), columns, 'The subject') %}
  {% do understudy.close_stage(stage) %}
  {{ return({'columns': columns, 'rows': rows}) }}
{% endmacro %}

{# A stage that holds the case's subject and typed mocks. #}
{% macro staged_case(case) %}
  {% set stage = understudy.new_stage(understudy.checked_overrides(case)) %}
  {% set subject = understudy.case_subject(case) %}
  {% do stage.update({'case': case, 'subject': subject}) %}

  {# mock_this comes last: its columns are what the subject makes of the other mocks. #}
  {% for call in case.mocks | rejectattr('macro', 'eq', 'mock_this') | list + case.mocks | selectattr('macro', 'eq', 'mock_this') | list %}
    {% set node = subject if call.macro == 'mock_this'
      else understudy.find_source(call.source_name, call.table_name, subject) if call.macro == 'mock_source'
      else understudy.find_ref(call.name, call.get('package'), call.get('version'), subject) %}
    {% set label = 'mock_this' if call.macro == 'mock_this' else understudy.mock_call(node) %}
    {% if node.unique_id in stage.mocks %}
      {% do understudy.refuse(label ~ ' is given twice. Put all its rows in one.') %}
    {% elif call.macro != 'mock_this' and node.unique_id == subject.unique_id %}
      {% do understudy.refuse(label ~ ' mocks the subject itself. Mock its inputs, or use mock_this for what it held before the run.') %}
    {% endif %}
    {% set typed = (call.get('types') or {}) | list + (understudy.recorded_types(understudy.find_fixture(call.fixture)) | list if call.get('fixture') else []) %}
    {% set known = understudy.own_columns(stage) if call.macro == 'mock_this' else understudy.node_columns(node, stage.overrides, typed) %}
    {% do stage.mocks.update({node.unique_id: understudy.typed_mock(stage, call, label, known)}) %}
  {% endfor %}
  {{ return(stage) }}
{% endmacro %}

{% macro case_subject(case) %}
  {% if case.get('sql') is not none %}
    {{ return({
      'unique_id': 'sql.' ~ local_md5(case.sql), 'name': 'sql', 'resource_type': 'sql', 'raw_code': case.sql,
      'package_name': model.package_name, 'config': {}, 'depends_on': {'nodes': []},
    }) }}
  {% endif %}
  {% set subject = understudy.find_ref(case.model, case.get('package'), case.get('version')) %}
  {% if subject.resource_type == 'seed' %}
    {% do understudy.refuse("'" ~ subject.name ~ "' is a seed, which has no code to test. Test a model that reads it.") %}
  {% elif case.get('group') not in (none, subject.get('group')) %}
    {% do understudy.refuse("'" ~ subject.name ~ "' is not in the group '" ~ case.group ~ "'. "
      ~ understudy.suggestion(case.group, [subject.get('group')] | select | list)) %}
  {% endif %}
  {{ return(subject) }}
{% endmacro %}
