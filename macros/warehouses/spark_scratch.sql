{#
  Spark has temporary views, which end with the session, but no temporary table. So the one relation
  that a strategy writes to is a real table, and `spark__guarded` sees that no error leaves it behind.

  `test_state().lasting` is {stage, undo}, with the statements that remove what that stage created.
#}

{% macro spark__create_scratch_table(name, sql) %}
  {% do understudy.run_sql('create temporary view ' ~ name ~ ' as\n' ~ sql) %}
  {% if understudy.test_state().get('rehearsing') %}
    {# Raises the error of a row, which first arose in a write that is now left out. #}
    {% do understudy.fetch_rows('select max(cast(struct(*) as string)) from ' ~ name) %}
  {% endif %}
  {{ return(api.Relation.create(identifier=name, type='view').include(database=false, schema=false)) }}
{% endmacro %}

{% macro spark__close_scratch(tables) %}
  {% set state = understudy.test_state() %}
  {% if 'lasting' in state and state.lasting.stage.scratch is sameas tables %}
    {% for statement in state.pop('lasting').undo | reverse %}
      {% do understudy.run_sql(statement) %}
    {% endfor %}
  {% endif %}
  {% for view in tables | reverse %}
    {% do understudy.run_sql('drop view if exists ' ~ view) %}
  {% endfor %}
{% endmacro %}

{# In the model's own format and partitions, but never at its location. #}
{% macro spark__writable_table(stage) %}
  {% set subject, state = stage.subject, understudy.test_state() %}
  {% set view = understudy.node_table(stage, subject.unique_id) %}
  {% if view.is_table %}
    {{ return(view) }}
  {% endif %}
  {% set format, partitions = subject.config.get('file_format') or understudy.dialect().file_format, subject.config.get('partition_by') %}
  {% if subject.resource_type == 'snapshot' and format not in ('delta', 'iceberg', 'hudi') %}
    {% do understudy.refuse("'" ~ subject.name ~ "' is a snapshot, which on Spark needs file_format='delta', 'iceberg' or 'hudi'.") %}
  {% endif %}
  {% set table = view.incorporate(type='table') if state.get('rehearsing') else understudy.spark_lasting_table(stage, view, 'using ' ~ format
    ~ (' partitioned by (' ~ (partitions if partitions is string else partitions | join(', ')) ~ ')' if partitions else '')) %}
  {% do stage.tables.update({subject.unique_id: table}) %}
  {{ return(table) }}
{% endmacro %}

{# A copy of the view in the target's schema or, while that does not exist, in one of its own. #}
{% macro spark_lasting_table(stage, view, layout) %}
  {% set undo = [] %}
  {% do understudy.test_state().update({'lasting': {'stage': stage, 'undo': undo}}) %}
  {% set database = target.get('database') %}
  {% set has_schema = understudy.fetch_rows('show schemas ' ~ ('in ' ~ understudy.quoted(database) ~ ' ' if database else '') ~ 'like ' ~ understudy.literal(target.schema)) %}
  {% set table = api.Relation.create(database=database, schema=target.schema if has_schema else stage.opened, identifier=view.identifier ~ '_held', type='table') %}
  {% if not has_schema %}
    {% do stage.script.append('create schema ' ~ table.without_identifier()) %}
    {% do understudy.run_sql(stage.script[-1]) %}
    {% do undo.append('drop schema if exists ' ~ table.without_identifier()) %}
  {% endif %}
  {% do stage.script.append('create table ' ~ table ~ ' ' ~ layout ~ ' as select * from ' ~ view) %}
  {% do understudy.run_sql(stage.script[-1]) %}
  {% do undo.append('drop table if exists ' ~ table) %}
  {{ return(table) }}
{% endmacro %}

{#
  `attempt` loses an error's words. So after tidying up, the case is rehearsed on views alone, with
  its writes left out, and raises the error again. If it does not, a write failed.
#}
{% macro spark__guarded(action, case) %}
  {% set state = understudy.test_state() %}
  {% do state.pop('rehearsing', none) %}
  {% if not case.mocks | selectattr('macro', 'eq', 'mock_this') | list and understudy.case_subject(case).config.get('incremental_strategy') != 'microbatch' %}
    {{ return(action(case)) }}
  {% endif %}
  {% for result in understudy.attempt(action, [case]) %}
    {{ return(result) }}
  {% endfor %}

  {% set stage = state.lasting.stage if 'lasting' in state else none %}
  {% set statement = stage.script[-1] | trim if stage else '' %}
  {% set plan = (understudy.attempt(understudy.fetch_rows, ['explain ' ~ statement]) + [[]])[0] | map('first') | join('\n') if stage else '' %}
  {% do understudy.close_stage(stage) if stage %}

  {% do state.update({'rehearsing': true}) %}
  {% do action(case) %}
  {% set words = modules.re.findall('^Error occurred during query planning:\\s*(.+)', plan) %}
  {% do understudy.refuse((words[0] if words else "Spark failed to write the case's scratch table. dbt's debug log (--debug) has its words.")
    ~ '\nThe last statement was:\n' ~ statement) %}
{% endmacro %}

{% macro spark__send(sql, fetch, limit) %}
  {% set left_out = understudy.test_state().get('rehearsing') and modules.re.match('(?i)\\s*(insert|update|delete|merge|truncate|alter)\\b', sql) %}
  {{ return(understudy.default__send('select 1' if left_out else sql, fetch, limit)) }}
{% endmacro %}

{# dbt-spark's materialization does not go through dbt's strategy macros. #}
{% macro spark__strategy_sql(arguments) %}
  {% set strategy = dbt_spark_validate_get_incremental_strategy(config.get('incremental_strategy') or 'append', config.get('file_format') or 'parquet') %}
  {% if strategy in ('insert_overwrite', 'microbatch') and config.get('partition_by') %}
    {% do understudy.run_sql('set spark.sql.sources.partitionOverwriteMode = DYNAMIC') %}
  {% endif %}
  {% set held = arguments.target_relation %}
  {{ return(dbt_spark_get_incremental_sql(strategy, arguments.temp_relation, held, held, arguments.unique_key, arguments.incremental_predicates)) }}
{% endmacro %}

{# Neither dbt-spark nor dbt-databricks runs a model's `sql_header`. #}
{% macro spark__apply_header(header) %}{% endmacro %}

{% macro spark__undo_headers(code) %}{% endmacro %}
