{# What `understudy diff` needs of a warehouse beyond `interface.sql`. #}

{# The rows of a query that reads whole tables. It holds no lock afterwards. #}
{% macro diff_fetch(sql) %}
  {{ return(adapter.dispatch('diff_fetch', 'understudy')(sql)) }}
{% endmacro %}

{% macro default__diff_fetch(sql) %}
  {{ return(understudy.fetch_rows(sql)) }}
{% endmacro %}

{# Compiling an expression for each column takes longer than it saves. An open transaction would
   keep production's next run from replacing the table. #}
{% macro postgres__diff_fetch(sql) %}
  {% set rows = understudy.fetch_rows('set transaction read only; set local jit = off;\n' ~ sql) %}
  {% do understudy.postgres__recover() %}
  {{ return(rows) }}
{% endmacro %}

{# SQL: a JSON or nested value in a form that is cheap to compare. Equal forms mean equal values;
   where they differ, `as_text` decides. #}
{% macro diff_raw(value, type) %}
  {{ return(adapter.dispatch('diff_raw', 'understudy')(value, type)) }}
{% endmacro %}

{% macro default__diff_raw(value, type) %}
  {{ return(understudy.as_cell(value, type)) }}
{% endmacro %}

{% macro duckdb__diff_raw(value, type) %}
  {{ return(value if type.kind == 'nested' else 'cast(' ~ value ~ ' as varchar)') }}
{% endmacro %}

{% macro postgres__diff_raw(value, type) %}
  {{ return(value if type.name == 'jsonb' else value ~ '::text collate "C"') }}
{% endmacro %}
