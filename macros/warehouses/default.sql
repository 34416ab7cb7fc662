{# Standard SQL: what a warehouse gets unless its own file says otherwise. #}

{% macro default__dialect() %}
  {{ return({
    'quote': '"',
    'folds_to': 'lower',
    'backslash_escapes': false,
    'escaped_backslash': '\\\\',
    'substitutes_variables': false,
    'string_pattern': "'(?:[^']|'')*'",
    'has_cursor': false,
    'line_comment': '--',
    'nested_comments': false,
    'rolls_back_ddl': false,
    'nests_recursion': true,
    'ignores_trailing_spaces': false,
    'integer': 'integer',
    'text': 'varchar',
    'double': 'double precision',
    'timestamp': 'timestamp',
    'timestamptz': 'timestamp with time zone',
    'decimal_scale': 0,
    'angle_brackets': false,
    'type_names': {},
    'type_kinds': {},
  }) }}
{% endmacro %}

{% macro default__describe(sql) %}
  {% set columns = [] %}
  {% for column in understudy.real_adapter().get_column_schema_from_query(sql) %}
    {% do columns.append({'name': column.name, 'type': column.data_type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro default__cast_name(type) %}
  {{ return(type.name) }}
{% endmacro %}

{% macro default__as_text(value, type, precision) %}
  {% set text = understudy.dialect().text %}
  {% if type.kind == 'decimal' and precision is not none %}
    {% set value = 'round(' ~ value ~ ', ' ~ precision ~ ')' %}
  {% endif %}
  {% set plain = 'cast(' ~ value ~ ' as ' ~ text ~ ')' %}
  {% if type.kind == 'decimal' %}
    {{ return("case when " ~ plain ~ " like '%.%' then rtrim(rtrim(" ~ plain ~ ", '0'), '.') else " ~ plain ~ " end") }}
  {% endif %}
  {{ return(plain) }}
{% endmacro %}

{% macro default__as_cell(value, type) %}
  {{ return('cast(' ~ value ~ ' as ' ~ understudy.dialect().text ~ ')') }}
{% endmacro %}

{% macro default__from_cell(cell, type) %}
  {{ return('cast(' ~ cell ~ ' as ' ~ type.cast_name ~ ')') }}
{% endmacro %}

{% macro default__loses_part(cell, type) %}
  {{ return(none) }}
{% endmacro %}

{% macro default__literal_rows(names, rows) %}
  {{ return('(values\n    (' ~ rows | join('),\n    (') ~ ')\n  ) as understudy_rows (' ~ names | join(', ') ~ ')') }}
{% endmacro %}

{% macro default__send(sql, fetch, limit) %}
  {{ return(understudy.real_adapter().execute(sql, auto_begin=false, fetch=fetch, limit=limit)) }}
{% endmacro %}

{% macro default__create_scratch_table(name, sql) %}
  {% do understudy.run_sql('create temporary table ' ~ name ~ ' as\n' ~ sql) %}
  {{ return(api.Relation.create(identifier=name, type='table').include(database=false, schema=false)) }}
{% endmacro %}

{% macro default__writable_table(stage) %}
  {{ return(understudy.node_table(stage, stage.subject.unique_id)) }}
{% endmacro %}

{% macro default__guarded(action, case) %}
  {{ return(action(case)) }}
{% endmacro %}

{% macro default__open_scratch() %}{% endmacro %}

{% macro default__close_scratch(tables) %}
  {% for table in tables %}
    {% do understudy.run_sql('drop table if exists ' ~ table) %}
  {% endfor %}
{% endmacro %}

{% macro default__abandon_scratch() %}{% endmacro %}

{% macro default__recover() %}{% endmacro %}

{% macro default__frozen_clock(now) %}
  {% set dialect = understudy.dialect() %}
  {% set instant = 'cast(' ~ understudy.literal(now) ~ ' as ' ~ dialect.timestamptz ~ ')' %}
  {% set local = 'cast(' ~ instant ~ ' as ' ~ dialect.timestamp ~ ')' %}
  {% set digits = '(?:\\s*\\(\\s*\\d*\\s*\\))?' %}
  {{ return([
    ('current_timestamp' ~ digits ~ '|(?:now|(?:get_current|transaction|statement|clock)_timestamp)\\s*\\(\\s*\\)', instant),
    ('(?:localtimestamp|sysdate)' ~ digits ~ '|(?:getdate|current_localtimestamp)\\s*\\(\\s*\\)', local),
    ('current_date' ~ digits ~ '|(?:today|curdate)\\s*\\(\\s*\\)', 'cast(' ~ local ~ ' as date)'),
    ('(?:current_time|localtime)' ~ digits, 'cast(' ~ local ~ ' as time)'),
  ]) }}
{% endmacro %}

{% macro default__apply_header(header) %}
  {% do understudy.run_sql(header) %}
{% endmacro %}

{% macro default__undo_headers(code) %}
  {% for setting in modules.re.findall('(?i)(?:^|;)\\s*set\\s+(?:session\\s+)?(time zone|variable \\w+|\\w+)', code) if setting | lower not in ('local', 'role') %}
    {% do understudy.run_sql('reset ' ~ setting | lower | replace('time zone', 'timezone')) %}
  {% endfor %}
{% endmacro %}

{% macro default__incremental_select(sql) %}
  {{ return(sql) }}
{% endmacro %}

{% macro default__strategy_sql(arguments) %}
  {% set strategy = understudy.real_adapter().get_incremental_strategy_macro(context, config.get('incremental_strategy') or 'default') %}
  {{ return(strategy(arguments)) }}
{% endmacro %}

{% macro default__packed_rows(columns) %}
  {{ return(none) }}
{% endmacro %}
