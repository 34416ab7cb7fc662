{# A snapshot's run, by dbt's own strategy and merge macros. #}

{# The first run is a plain select. #}
{% macro first_snapshot(stage, node) %}
  {% do understudy.refuse_on_v2("run the snapshot '" ~ node.name ~ "'") if understudy.on_v2() %}
  {% set query = understudy.rendered(stage, node) %}
  {% set frame = dict(understudy.new_frame(stage, node), strategy=true) %}
  {% set outline = understudy.linked(frame, understudy.within(frame, understudy.first_snapshot_sql, [])).sql %}
  {{ return(dict(query, sql=outline | replace('understudy_snapshot_query', query.sql))) }}
{% endmacro %}

{% macro first_snapshot_sql() %}
  {{ return(build_snapshot_table(understudy.snapshot_strategy(false), 'understudy_snapshot_query')) }}
{% endmacro %}

{% macro snapshot_strategy(exists) %}
  {{ return(strategy_dispatch(config.get('strategy'))(model, 'snapshotted_data', 'source_data', model.config, exists)) }}
{% endmacro %}

{% macro after_snapshot(stage) %}
  {% set subject = stage.subject %}
  {% set frame = dict(understudy.new_frame(stage, subject, true), strategy=true) %}
  {% do understudy.writable_table(stage) %}
  {% set query = understudy.rendered(stage, subject, true) %}
  {% do stage.setdefault('ran', []).append(query) %}
  {% do understudy.run_own_hooks(frame, 'pre-hook') %}
  {% do understudy.within(frame, understudy.merge_snapshot, [frame, understudy.scratch_table(stage, query)]) %}
  {% do understudy.run_own_hooks(frame, 'post-hook') %}
  {{ return(understudy.own_table_query(stage)) }}
{% endmacro %}

{% macro merge_snapshot(frame, arriving) %}
  {% set stage = frame.stage %}
  {% set sql = 'select * from ' ~ arriving %}
  {% do model.update({'compiled_code': sql, 'compiled_sql': sql}) %}
  {% set strategy = understudy.snapshot_strategy(true) %}
  {% do understudy.complete_history(frame, strategy) %}

  {% set changes = understudy.scratch_table(stage, understudy.linked(frame, snapshot_staging_table(strategy, sql, this))) %}
  {% set columns = [] %}
  {% for column in understudy.real_adapter().get_columns_in_relation(changes)
    if not understudy.is_all('dbt_change_type|dbt_unique_key(_\\d+)?', column.name | lower) %}
    {% do columns.append(understudy.quoted(column.name)) %}
  {% endfor %}
  {% do adapter.execute(snapshot_merge_sql(target=this, source=changes, insert_cols=columns)) %}
{% endmacro %}

{# Fills the bookkeeping columns that mock_this left out, as dbt would have: its merge relies on them. #}
{% macro complete_history(frame, strategy) %}
  {% set names = config.get('snapshot_table_column_names') or get_snapshot_table_column_names() %}
  {% set mock = frame.stage.mocks[frame.node.unique_id] %}
  {% set left_out = mock.left_out | list %}
  {% do mock.update({'left_out': left_out}) %}
  {% set keys = [strategy.unique_key] if strategy.unique_key is string else strategy.unique_key | list %}
  {% for name, value in [
    (names.dbt_valid_from, config.get('updated_at')),
    (names.dbt_updated_at, names.dbt_valid_from),
    (names.dbt_scd_id, snapshot_hash_arguments(keys + [names.dbt_valid_from])),
    (names.dbt_is_deleted, "'False'"),
    (names.dbt_valid_to, config.get('dbt_valid_to_current')),
  ] if value and name | lower in left_out | map('lower') %}
    {% do adapter.execute('update ' ~ this ~ ' set ' ~ name ~ ' = ' ~ value ~ ' where true') %}
    {% do left_out.pop((left_out | map('lower') | list).index(name | lower)) %}
  {% endfor %}
{% endmacro %}
