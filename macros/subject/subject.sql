{# The query whose rows a case compares, by the kind of its subject. #}
{% macro subject_query(stage, before_merge) %}
  {% set case, subject = stage.case, stage.subject %}
  {% set materialized = subject.config.get('materialized') %}
  {% set has_this = subject.unique_id in stage.mocks %}
  {% if not understudy.has_sql(subject) %}
    {% do understudy.refuse_subject(subject, 'has no SQL for a case to run') %}
  {% elif has_this and materialized not in ('incremental', 'snapshot') and not case.get('native') and not (before_merge and 'this' in subject.raw_code) %}
    {% do understudy.refuse("mock_this needs an incremental model or a snapshot, and '" ~ subject.name ~ "' is materialized as "
      ~ materialized ~ '. Remove mock_this, or test a materialization of your own under the unit-test target.') %}
  {% endif %}

  {% if understudy.on_v2() and not before_merge and not case.get('cte') and (has_this or subject.config.get('incremental_strategy') == 'microbatch') %}
    {% do understudy.refuse_on_v2('run an incremental strategy (expect_rows with before_merge=true compares the select)') %}
  {% endif %}

  {% if case.get('cte') %}
    {% set query = understudy.cte_query(understudy.rendered(stage, subject, has_this), case.cte) %}
  {% elif before_merge %}
    {% set query = understudy.rendered(stage, subject, has_this) %}
  {% elif materialized == 'incremental' and subject.config.get('incremental_strategy') == 'microbatch' %}
    {% set query = understudy.after_batches(stage, has_this) %}
  {% elif has_this and materialized == 'snapshot' %}
    {% set query = understudy.after_snapshot(stage) %}
  {% elif has_this and not subject.config.get('full_refresh') %}
    {% set query = understudy.after_increment(stage) %}
  {% else %}
    {% set query = understudy.full_run(stage, subject) %}
  {% endif %}

  {% do understudy.planned(stage, query.reads) %}
  {% for id in stage.mocks if id not in stage.named and id != subject.unique_id and not case.get('native') and not case.get('cte') %}
    {% do understudy.refuse_unread(stage, id) %}
  {% endfor %}
  {% if case.get('cte') %}
    {% do understudy.check_mocks_upstream(stage) %}
  {% endif %}
  {{ return(query) }}
{% endmacro %}

{# What a node holds after its first run. #}
{% macro full_run(stage, node) %}
  {% if node.resource_type == 'snapshot' %}
    {{ return(understudy.first_snapshot(stage, node)) }}
  {% endif %}
  {% set query = understudy.rendered(stage, node) %}
  {{ return(understudy.under_contract(node, query) if (node.config.get('contract') or {}).get('enforced') else query) }}
{% endmacro %}

{# A table with a contract rounds each decimal to its declared scale. #}
{% macro under_contract(node, query) %}
  {% set items, rounded = [], [] %}
  {% for column in node.columns.values() %}
    {% set name = understudy.quoted(column.name) if column.get('quote') else column.name %}
    {% set rounds = column.get('data_type') and understudy.column_type(column.data_type).digits %}
    {% do rounded.append(name) if rounds %}
    {% do items.append(understudy.as_declared(name, understudy.column_type(column.data_type)) ~ ' as ' ~ name if rounds else name) %}
  {% endfor %}
  {% if not rounded or node.config.materialized not in ('table', 'incremental') %}
    {{ return(query) }}
  {% endif %}
  {{ return(dict(query, sql='select ' ~ items | join(', ') ~ ' from (\n' ~ query.sql ~ '\n) understudy_contract')) }}
{% endmacro %}

{% macro as_declared(value, type) %}
  {% set cast = 'cast(' ~ value ~ ' as ' ~ type.cast_name ~ ')' %}
  {{ return(cast if type.cast_name == type.name else 'round(' ~ cast ~ ', ' ~ type.scale ~ ')') }}
{% endmacro %}

{# A case on one CTE may keep the mocks of the whole model, so there any ancestor counts as read. #}
{% macro check_mocks_upstream(stage) %}
  {% set upstream = understudy.ancestors(stage.subject) %}
  {% for id in stage.mocks if id not in stage.named and id not in upstream and id != stage.subject.unique_id %}
    {% do understudy.refuse_unread(stage, id) %}
  {% endfor %}
{% endmacro %}

{% macro refuse_unread(stage, id) %}
  {% set read = [] %}
  {% for each in stage.named %}
    {% do read.append(understudy.graph_node(each).name) %}
  {% endfor %}
  {% do understudy.refuse('The subject never reads ' ~ stage.mocks[id].label ~ ', so remove it, or mock an input that it does read. '
    ~ understudy.suggestion(understudy.graph_node(id).name, read)) %}
{% endmacro %}

{% macro refuse_subject(node, reason) %}
  {% do understudy.refuse("'" ~ node.name ~ "' " ~ reason ~ '. Mock it, or build it on fixtures under the unit-test target'
    ~ ' and check it there with the generic test understudy.expect_rows (see `understudy init --shim`).') %}
{% endmacro %}
