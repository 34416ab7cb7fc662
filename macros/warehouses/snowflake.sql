{% macro snowflake__dialect() %}
  {{ return(dict(understudy.default__dialect(),
    folds_to='upper',
    backslash_escapes=true,
    string_pattern="'(?:[^'\\\\]|''|\\\\[\\s\\S])*'|\\$\\$[\\s\\S]*?\\$\\$",
    line_comment='--|//',
    has_cursor=not understudy.on_v2(),
    double='float',
    timestamp='timestamp_ntz',
    timestamptz='timestamp_tz',
    type_names={'int64': 'integer', 'float64': 'float', 'bytes': 'binary', 'json': 'variant'},
    type_kinds={'real': 'float', 'float4': 'float'},
  )) }}
{% endmacro %}

{# dbt passes on neither a number's scale nor a text's length. The driver has both. #}
{% macro snowflake__describe(sql) %}
  {% if not understudy.dialect().has_cursor %}
    {{ return(understudy.default__describe(sql)) }}
  {% endif %}
  {% set names = ['number', 'float', 'varchar', 'date', 'timestamp', 'variant', 'timestamp_ltz', 'timestamp_tz', 'timestamp_ntz',
    'object', 'array', 'binary', 'time', 'boolean', 'geography', 'geometry', 'vector', 'map', 'file'] %}
  {% set columns = [] %}
  {% for name, code, _, length, digits, scale, _ in understudy.run_on_cursor(sql).description %}
    {% set type = names[code] if code < names | length else 'interval' %}
    {% if type == 'number' %}
      {% set type = 'decfloat' if scale is none else 'integer' if (digits, scale) == (38, 0) else 'number(' ~ digits ~ ',' ~ scale ~ ')' %}
    {% elif type == 'varchar' and length and length < 16777216 %}
      {% set type = 'varchar(' ~ length ~ ')' %}
    {% elif type.startswith('time') %}
      {% set type = type ~ '(' ~ scale ~ ')' %}
    {% endif %}
    {% do columns.append({'name': name, 'type': type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro snowflake__as_text(value, type, precision) %}
  {% if type.kind == 'float' %}
    {{ return(understudy.float_text(value, precision)) }}
  {% elif type.kind == 'decimal' %}
    {{ return(understudy.default__as_text(value, type, precision)) }}
  {% elif type.kind == 'text' %}
    {{ return('collate(cast(' ~ value ~ " as varchar), '')") }}
  {% elif type.kind == 'timestamptz' %}
    {{ return(understudy.snowflake_moment_text("convert_timezone('UTC', " ~ value ~ ')', 'YYYY-MM-DD ') ~ " || '+00'") }}
  {% endif %}
  {{ return(understudy.snowflake__as_cell(value, type)) }}
{% endmacro %}

{# A plain cast follows the session's output formats, which by default cut a time to whole seconds,
   a timestamp to milliseconds and a float to ten digits. #}
{% macro snowflake__as_cell(value, type) %}
  {% if type.kind == 'date' %}
    {{ return('to_char(' ~ value ~ ", 'YYYY-MM-DD')") }}
  {% elif type.kind in ('time', 'timestamp') %}
    {{ return(understudy.snowflake_moment_text(value, 'YYYY-MM-DD ' if type.kind == 'timestamp' else '')) }}
  {% elif type.kind == 'timestamptz' %}
    {{ return(understudy.snowflake_moment_text(value, 'YYYY-MM-DD ') ~ ' || to_char(' ~ value ~ ", 'TZH:TZM')") }}
  {% elif type.kind in ('json', 'nested', 'float') %}
    {{ return('to_json(to_variant(' ~ value ~ '))') }}
  {% elif type.kind == 'binary' %}
    {{ return('hex_encode(' ~ value ~ ')') }}
  {% elif type.name | lower in ('geography', 'geometry') %}
    {{ return('st_asewkt(' ~ value ~ ')') }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as varchar)') }}
{% endmacro %}

{% macro snowflake_moment_text(value, date_format) %}
  {{ return('rtrim(rtrim(to_char(' ~ value ~ ", '" ~ date_format ~ "HH24:MI:SS.FF9'), '0'), '.')") }}
{% endmacro %}

{% macro snowflake__from_cell(cell, type) %}
  {% if type.kind in ('json', 'nested') %}
    {# Blank text would parse as NULL, and a lone value be cast to an array of one. Both must be errors. #}
    {% set is_sound = 'left(ltrim(' ~ cell ~ "), 1) = '['" if type.name[:5] | lower == 'array' else 'trim(' ~ cell ~ ") <> ''" %}
    {% set cell = 'parse_json(case when ' ~ is_sound ~ ' then ' ~ cell ~ " else 'misfit: ' || " ~ cell ~ ' end)' %}
  {% elif type.kind == 'float' %}
    {% set cell = 'replace(' ~ cell ~ ", 'Infinity', 'inf')" %}
  {% elif type.kind == 'binary' %}
    {{ return('hex_decode_binary(' ~ cell ~ ')') }}
  {% elif type.name | lower in ('geography', 'geometry') %}
    {{ return('to_' ~ type.name ~ '(' ~ cell ~ ')') }}
  {% endif %}
  {{ return(understudy.default__from_cell(cell, type)) }}
{% endmacro %}

{# A temporary table needs a schema, and the session may have begun before its own existed. #}
{% macro snowflake__create_scratch_table(name, sql) %}
  {% do understudy.ensure_target_schema() %}
  {% set table = api.Relation.create(database=target.database, schema=target.schema, identifier=name | upper, type='table') %}
  {% do understudy.run_sql('create temporary table ' ~ table ~ ' as\n' ~ sql) %}
  {{ return(table) }}
{% endmacro %}

{# The current time is in the session's zone, but for `sysdate()`, which is in UTC. #}
{% macro snowflake__frozen_clock(now) %}
  {% set utc = understudy.frozen_instant(now).replace(tzinfo=none) | string %}
  {% set instant = "cast('" ~ utc ~ "+00:00' as timestamp_ltz)" %}
  {% set digits = '(?:\\s*\\(\\s*\\d*\\s*\\))?' %}
  {{ return([
    ('(?:current_timestamp|localtimestamp)' ~ digits ~ '|(?:getdate|systimestamp)\\s*\\(\\s*\\)', instant),
    ('sysdate\\s*\\(\\s*\\)', "cast('" ~ utc ~ "' as timestamp_ntz)"),
    ('current_date' ~ digits, 'cast(' ~ instant ~ ' as date)'),
    ('(?:current_time|localtime)' ~ digits, 'cast(' ~ instant ~ ' as time)'),
  ]) }}
{% endmacro %}

{# dbt keeps a connection from one test to the next, and with it each temporary function. #}
{% macro snowflake__apply_header(header) %}
  {% do understudy.run_sql(modules.re.sub('(?i)\\bcreate\\s+(?=temp(?:orary)?\\s+\\w+\\s+(?!if\\b))', 'create or replace ', header)) %}
{% endmacro %}

{% macro snowflake__undo_headers(code) %}
  {% for session, settings in modules.re.findall('(?i)(?:^|;)\\s*(alter\\s+session\\s+)?set\\s+([^;]+)', code) %}
    {% set names = modules.re.findall('(\\w+)\\s*=', settings) | join(', ') if session else settings.split('=')[0] %}
    {% do understudy.attempt(understudy.run_sql, [session ~ 'unset ' ~ names]) %}
  {% endfor %}
{% endmacro %}
