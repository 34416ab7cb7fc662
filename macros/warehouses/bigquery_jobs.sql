{#
  dbt runs each BigQuery statement as a job of its own, with no session. So a header goes in front of
  every statement, and a scratch table is a real one, which has to be dropped after an error too.
  Should that fail, it expires.
#}

{# A {tables, headers} for each open stage, the innermost last. #}
{% macro bigquery_scratch() %}
  {{ return(understudy.test_state().setdefault('bigquery_scratch', [])) }}
{% endmacro %}

{% macro bigquery__open_scratch() %}
  {% do understudy.bigquery_scratch().append({'tables': [], 'headers': []}) %}
{% endmacro %}

{% macro bigquery__close_scratch(tables) %}
  {% for table in understudy.bigquery_scratch().pop().tables %}
    {% do understudy.real_adapter().drop_relation(table) %}
  {% endfor %}
{% endmacro %}

{# Inside an `attempt` the case goes on, and closes its stages itself. #}
{% macro bigquery__abandon_scratch() %}
  {% for _ in understudy.bigquery_scratch() | list if not understudy.test_state().get('attempting') %}
    {% do understudy.bigquery__close_scratch([]) %}
  {% endfor %}
{% endmacro %}

{# An error that a macro raises, such as that of `on_schema_change='fail'`, must clean up too. #}
{% macro bigquery__guarded(action, case) %}
  {% if not understudy.on_v2() %}
    {% set real = understudy.test_state().setdefault('real_exceptions', exceptions) %}
    {% do understudy.bind({'exceptions': dict(real, raise_compiler_error=understudy.bigquery_raise)}) %}
  {% endif %}
  {{ return(action(case)) }}
{% endmacro %}

{% macro bigquery_raise(msg, node=none) %}
  {% do understudy.bigquery__abandon_scratch() %}
  {% do understudy.test_state().real_exceptions.raise_compiler_error(msg, node) %}
{% endmacro %}

{% macro bigquery__create_scratch_table(name, sql) %}
  {% do understudy.ensure_target_schema() %}
  {% set table = api.Relation.create(database=target.database, schema=target.schema, identifier=name, type='table') %}
  {% do understudy.bigquery_scratch()[-1].tables.append(table) %}
  {% do understudy.run_sql('create table ' ~ table ~ ' options (expiration_timestamp = timestamp_add(current_timestamp(), interval 6 hour)) as\n' ~ sql) %}
  {{ return(table) }}
{% endmacro %}

{% macro bigquery__apply_header(header) %}
  {% set lexed = understudy.lexed(header) %}
  {% do understudy.bigquery_scratch()[-1].headers.append(understudy.unlexed(lexed.code | trim, lexed.strings).rstrip(';')) %}
{% endmacro %}

{% macro bigquery__undo_headers(code) %}{% endmacro %}

{% macro bigquery__send(sql, fetch, limit) %}
  {% set stages = understudy.bigquery_scratch() %}
  {% set script = understudy.bigquery_with_headers(sql, stages[-1].headers) if stages else sql %}
  {# The limit is 1,024K characters, dbt's query comment included. #}
  {% do understudy.check_statement_size(script | length, 1020000, 'characters') %}
  {% set tables = stages | map(attribute='tables') | sum(start=[]) %}
  {% if not tables or understudy.test_state().get('attempting') %}
    {{ return(understudy.default__send(script, fetch, limit)) }}
  {% endif %}
  {% for result in understudy.attempt(understudy.default__send, [script, fetch, limit]) %}
    {{ return(result) }}
  {% endfor %}

  {# `attempt` lost the error's words. A script can meet the error again, clean up, and then raise it. #}
  {% do stages.clear() %}
  {% do understudy.default__send('begin\n' ~ script.rstrip('; \n') ~ ";\nraise using message = 'A statement failed, but not a second time. Run the test again.';\n"
    ~ 'exception when error then\ndrop table if exists ' ~ tables | join(';\ndrop table if exists ') ~ ';\nraise;\nend', false, none) %}
{% endmacro %}

{# dbt's merge holds the header already, and its script for partitions must declare its variable first. #}
{% macro bigquery_with_headers(sql, headers) %}
  {% set opening = modules.re.findall('^\\s*declare dbt_\\w+ [^;]*;', sql) | join %}
  {{ return(opening ~ (headers | reject('in', sql) | list + [sql[opening | length:]]) | join(';\n')) }}
{% endmacro %}

{# `get_column_schema_from_query` would flatten each struct. A script has no table of results to describe. #}
{% macro bigquery__describe(sql) %}
  {% set real, stages, columns = understudy.real_adapter(), understudy.bigquery_scratch(), [] %}
  {% if stages %}
    {% set name = 'understudy_' ~ local_md5(invocation_id ~ thread_id ~ modules.datetime.datetime.now())[:12] %}
    {% set found = real.get_columns_in_relation(understudy.bigquery__create_scratch_table(name, sql)) %}
  {% else %}
    {% do understudy.check_statement_size(sql | length, 1020000, 'characters') %}
    {% set found = real.get_columns_in_select_sql(sql) %}
  {% endif %}
  {% for column in found %}
    {% do columns.append({'name': column.name, 'type': column.data_type}) %}
  {% else %}
    {% do understudy.refuse('BigQuery gave no columns for this query. Run the test again.\n' ~ sql[:500]) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro bigquery__incremental_select(sql) %}
  {% set partition = understudy.real_adapter().parse_partition_by(config.get('partition_by')) %}
  {% if partition and partition.time_ingestion_partitioning %}
    {% do understudy.refuse_subject(model, 'is partitioned by ingestion time, which a scratch table is not') %}
  {% endif %}
  {{ return(modules.re.split('\\b_dbt_max_partition\\b', sql) | join('(select max(' ~ partition.field ~ ') from ' ~ this ~ ')') if partition else sql) }}
{% endmacro %}

{# dbt-bigquery has a materialization of its own, with no macro for each strategy. #}
{% macro bigquery__strategy_sql(arguments) %}
  {% set sql = bq_generate_incremental_build_sql(
    dbt_bigquery_validate_get_incremental_strategy(config), arguments.temp_relation, arguments.target_relation,
    'select * from ' ~ arguments.temp_relation, arguments.unique_key, understudy.real_adapter().parse_partition_by(config.get('partition_by')),
    config.get('partitions'), arguments.dest_columns, true, false, arguments.incremental_predicates,
  ) %}
  {# The table of new rows is read once more. #}
  {{ return(sql.split('drop table if exists ' ~ arguments.temp_relation)[0]) }}
{% endmacro %}
