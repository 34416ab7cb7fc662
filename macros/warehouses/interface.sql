{#
  All that differs by warehouse. Each macro here is dispatched; `default.sql` holds the standard
  SQL, and one file a warehouse holds what differs from it.

  `type` is always the result of `understudy.column_type`.
#}

{# Facts about the SQL dialect: see `default__dialect`. #}
{% macro dialect() %}
  {% set memo = understudy.memo() %}
  {% if 'dialect' not in memo %}
    {% do memo.update({'dialect': adapter.dispatch('dialect', 'understudy')()}) %}
  {% endif %}
  {{ return(memo.dialect) }}
{% endmacro %}

{# The columns of a query, as [{name, type}] with the type as SQL text. Reads no rows. #}
{% macro describe(sql) %}
  {{ return(adapter.dispatch('describe', 'understudy')(understudy.selected_from(sql, '*') ~ ' limit 0')) }}
{% endmacro %}

{# SQL: the type as a cast names it. It holds all that `type` does. #}
{% macro cast_name(type) %}
  {{ return(adapter.dispatch('cast_name', 'understudy')(type)) }}
{% endmacro %}

{# SQL: text that is equal exactly when the values count as equal. Floats keep 12 digits. #}
{% macro as_text(value, type, precision=none) %}
  {{ return(adapter.dispatch('as_text', 'understudy')(value, type, precision)) }}
{% endmacro %}

{# SQL: text that `from_cell` turns back into the same value. Nested values become JSON. #}
{% macro as_cell(value, type) %}
  {{ return(adapter.dispatch('as_cell', 'understudy')(value, type)) }}
{% endmacro %}

{# SQL: the value of `type` that the text `cell` spells. #}
{% macro from_cell(cell, type) %}
  {{ return(adapter.dispatch('from_cell', 'understudy')(cell, type)) }}
{% endmacro %}

{# SQL: true where `from_cell` would round, cut or drop a part of a nested value; none if it can't. #}
{% macro loses_part(cell, type) %}
  {{ return(adapter.dispatch('loses_part', 'understudy')(cell, type)) }}
{% endmacro %}

{# SQL: a `from` item with the columns `names`. Each of `rows` is a list of literals, comma-joined. #}
{% macro literal_rows(names, rows) %}
  {{ return(adapter.dispatch('literal_rows', 'understudy')(names, rows)) }}
{% endmacro %}

{# `adapter.execute`, for a statement of a case. #}
{% macro send(sql, fetch, limit=none) %}
  {{ return(adapter.dispatch('send', 'understudy')(sql, fetch, limit)) }}
{% endmacro %}

{# Creates a table that only this connection needs, and returns its relation. #}
{% macro create_scratch_table(name, sql) %}
  {{ return(adapter.dispatch('create_scratch_table', 'understudy')(name, sql)) }}
{% endmacro %}

{# The scratch table of the subject's own rows, as one that a strategy can write to. #}
{% macro writable_table(stage) %}
  {{ return(adapter.dispatch('writable_table', 'understudy')(stage)) }}
{% endmacro %}

{# Returns `action(case)`. After an error, it removes what closing the connection would not. #}
{% macro guarded(action, case) %}
  {{ return(adapter.dispatch('guarded', 'understudy')(action, case)) }}
{% endmacro %}

{# Starts the work that `close_scratch` undoes. #}
{% macro open_scratch() %}
  {% do adapter.dispatch('open_scratch', 'understudy')() %}
{% endmacro %}

{# Removes the scratch tables and, where DDL rolls back, all else that the case did. #}
{% macro close_scratch(tables) %}
  {% do adapter.dispatch('close_scratch', 'understudy')(tables) %}
{% endmacro %}

{# Before a refusal: removes the scratch tables that closing the connection would not. #}
{% macro abandon_scratch() %}
  {% do adapter.dispatch('abandon_scratch', 'understudy')() %}
{% endmacro %}

{# Makes the connection usable after a statement failed. #}
{% macro recover() %}
  {% do adapter.dispatch('recover', 'understudy')() %}
{% endmacro %}

{# [(pattern of a clock function, SQL for its value at `now`)] #}
{% macro frozen_clock(now) %}
  {{ return(adapter.dispatch('frozen_clock', 'understudy')(now)) }}
{% endmacro %}

{# Makes what a model's `sql_header` defines available to the statements of this case. #}
{% macro apply_header(header) %}
  {% do adapter.dispatch('apply_header', 'understudy')(header) %}
{% endmacro %}

{# Takes back the session's settings that the headers in `code` changed. #}
{% macro undo_headers(code) %}
  {% do adapter.dispatch('undo_headers', 'understudy')(code) %}
{% endmacro %}

{# A node's select in a later run, with whatever its materialization would have declared for it. #}
{% macro incremental_select(sql) %}
  {{ return(adapter.dispatch('incremental_select', 'understudy')(sql)) }}
{% endmacro %}

{# SQL: the model's incremental strategy. `arguments` are those that dbt gives to a strategy's macro. #}
{% macro strategy_sql(arguments) %}
  {{ return(adapter.dispatch('strategy_sql', 'understudy')(arguments)) }}
{% endmacro %}

{# SQL: as `literal_rows`, from a table's `columns`, where many literals are slow to plan; else none. #}
{% macro packed_rows(columns) %}
  {{ return(adapter.dispatch('packed_rows', 'understudy')(columns)) }}
{% endmacro %}
