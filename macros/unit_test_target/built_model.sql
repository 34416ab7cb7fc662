{# The generic test `expect_rows`: a built relation against an expected seed, by the same comparison. #}
{% macro built_model_case(relation, expected, expectation, unknown) %}
  {% set case = {'model': model.get('attached_node', '').split('.', 2)[-1], 'description': 'as built', 'mocks': [], 'expectations': [expectation]} %}
  {% if not understudy.is_testing() %}
    {{ return(understudy.not_run_sql(case)) }}
  {% endif %}
  {% do understudy.test_state().update({'case': case}) %}
  {% do understudy.check_arguments('expect_rows', ['compare_model', 'precision', 'exclude_columns'], [], unknown) %}
  {% if not expected or expected.identifier is undefined %}
    {% do understudy.refuse("expect_rows needs compare_model: ref('name of the expected seed').") %}
  {% endif %}

  {# A fixture is read from its file: dbt's loader may have rounded or retyped its values. #}
  {% set seeds = [] %}
  {% for id in model.depends_on.nodes if id.startswith('seed.') %}
    {% do seeds.append(understudy.graph_node(id)) if understudy.graph_node(id).alias == expected.identifier %}
  {% endfor %}
  {% do expectation.update({'fixture': seeds[0].name} if seeds and understudy.is_fixture(seeds[0]) else {'sql': 'select * from ' ~ expected}) %}
  {% do understudy.check_call(expectation) %}

  {% set stage = dict(understudy.new_stage({'key': ''}), case=case, subject={'unique_id': model.get('attached_node')}) %}
  {{ return(understudy.published(understudy.judge(stage, {'sql': 'select * from ' ~ relation, 'reads': []}, expectation))) }}
{% endmacro %}
