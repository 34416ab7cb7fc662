{#
  A stage is what stands in for the warehouse while one case runs:
    mocks     by node id, see `typed_mock`
    models    by node id, each model between the mocks and the subject, rendered once
    tables    by node id, the scratch table of those that a model has inspected or queried
    named     the ids that `ref` or `source` gave out
    probing   true if it serves only to learn a node's columns: see `probe_stand_in`

  A query is {sql, reads}: SQL that calls each node by its `step_name`, and those nodes' ids.
#}
{% macro new_stage(overrides, probing=false) %}
  {{ return({
    'overrides': overrides, 'probing': probing, 'mocks': {}, 'models': {}, 'tables': {}, 'named': {},
    'scratch': [], 'headers': [], 'script': [],
  }) }}
{% endmacro %}

{% macro step_name(id) %}
  {% set known = understudy.memo().setdefault('step_names', {}) %}
  {% if id not in known %}
    {% set readable = modules.re.sub('[^a-z0-9]+', '_', id.split('.', 2)[-1] | lower)[-36:] %}
    {% do known.update({id: 'understudy_' ~ readable ~ '_' ~ local_md5(id)[:6]}) %}
  {% endif %}
  {{ return(known[id]) }}
{% endmacro %}

{# The ids of `reads` and of all that they read, parents first. Renders each model on the way. #}
{% macro planned(stage, reads) %}
  {% if not reads | reject('in', stage.mocks) | list %}
    {{ return(reads) }}
  {% endif %}
  {% set done, path = {}, [{'id': none, 'reads': reads}] %}
  {% set limit = understudy.limits().chain %}
  {# A loop, as a long chain would overflow Python's stack. #}
  {% for _ in range(100000) %}
    {% set waiting = path[-1].reads | reject('in', done) | list %}
    {% if not waiting %}
      {% do done.update({path.pop().id: true}) %}
      {% if not path %}
        {% break %}
      {% endif %}
    {% elif waiting[0] in stage.mocks or waiting[0] in stage.tables %}
      {% do done.update({waiting[0]: true}) %}
    {% elif path | length > limit %}
      {% do understudy.refuse('More than ' ~ limit ~ ' models in a chain lie between the subject and its mocks, which is the limit. '
        ~ 'Mock one nearer, as with ' ~ understudy.mock_call(understudy.graph_node(path[1].id)) ~ '.') %}
    {% else %}
      {% if waiting[0] not in stage.models %}
        {% do stage.models.update({waiting[0]: understudy.unmocked(stage, understudy.graph_node(waiting[0]))}) %}
      {% endif %}
      {% do path.append({'id': waiting[0], 'reads': stage.models[waiting[0]].reads}) %}
    {% endif %}
  {% endfor %}
  {{ return(done | select | list) }}
{% endmacro %}

{# The query that stands for a node without a mock. #}
{% macro unmocked(stage, node) %}
  {% set stand_in = understudy.probe_stand_in(stage, node) if stage.probing else none %}
  {% if stand_in %}
    {{ return({'sql': stand_in, 'reads': []}) }}
  {% elif node.resource_type == 'seed' %}
    {{ return({'sql': 'select * from ' ~ understudy.seeded_relation(node) if understudy.on_v2() else understudy.seed_select(node), 'reads': []}) }}
  {% elif not understudy.has_sql(node) %}
    {% set names = [] if stage.probing else understudy.node_columns(node, stage.overrides).columns | map(attribute='name') | list %}
    {% do understudy.refuse('The case reads ' ~ node.unique_id ~ ', which '
      ~ ('is a source' if node.resource_type == 'source' else 'has no SQL to run') ~ ' and so needs a mock. Add:\n\n'
      ~ '{% call understudy.' ~ understudy.mock_call(node) ~ ' %}\n  ' ~ (names | join(' | ') or 'column | column')
      ~ '\n{% endcall %}') %}
  {% endif %}
  {{ return(understudy.full_run(stage, node)) }}
{% endmacro %}

{# SQL: the CTEs of a query, the last being `understudy_subject`. With `empty`, mocks have no rows. #}
{% macro steps_sql(stage, query, empty=false) %}
  {% set steps = [] %}
  {% for id in understudy.planned(stage, query.reads) %}
    {% set sql = '  select * from ' ~ stage.tables[id] if id in stage.tables
      else stage.mocks[id]['empty' if empty else 'sql'] if id in stage.mocks
      else stage.models[id].sql %}
    {% do steps.append(understudy.step_name(id) ~ ' as (\n' ~ sql ~ '\n),\n') %}
  {% endfor %}
  {% set sql = 'with ' ~ steps | join ~ 'understudy_subject as (\n' ~ query.sql ~ '\n)' %}
  {{ return(understudy.with_recursion_outermost(sql) if 'recursive' in sql | lower and not understudy.dialect().nests_recursion else sql) }}
{% endmacro %}

{# SQL: a query that stands on its own. #}
{% macro assembled(stage, query, empty=false) %}
  {{ return(understudy.steps_sql(stage, query, empty) ~ '\nselect * from understudy_subject') }}
{% endmacro %}

{# [{name, type}] of a query. Cases with the same models and mock types share one statement. #}
{% macro query_columns(stage, query) %}
  {% set sql = understudy.assembled(stage, query, true) %}
  {% if 'pivot' in sql | lower %}
    {# Its columns come from the rows. #}
    {% set sql = understudy.assembled(stage, query) %}
  {% endif %}
  {% if stage.get('opened') %}
    {{ return(understudy.describe(sql)) }}
  {% endif %}
  {% set known = understudy.memo().setdefault('described', {}) %}
  {% if sql not in known %}
    {% set advice = none if stage.probing or understudy.on_v2() else understudy.unknown_columns_advice(stage) %}
    {% set outcome = understudy.attempt(understudy.describe, [sql]) if advice else [] %}
    {% if advice and not outcome %}
      {% do log(advice, info=true) %}
      {% do understudy.test_state().update({'advice': [advice]}) %}
    {% endif %}
    {% do known.update({sql: outcome[0] if outcome else understudy.describe(sql)}) %}
  {% endif %}
  {{ return(known[sql]) }}
{% endmacro %}
