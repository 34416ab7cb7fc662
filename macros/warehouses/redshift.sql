{# dbt-redshift falls back on `postgres__` macros, so each of those has a twin here. #}

{# The adapter splits a script with a lexer that takes `\\'` for an escaped quote, so a backslash is octal. #}
{% macro redshift__dialect() %}
  {{ return(dict(understudy.default__dialect(),
    backslash_escapes=true,
    escaped_backslash='\\134',
    string_pattern="'(?:[^'\\\\]|''|\\\\[\\s\\S])*'|\\$\\$[\\s\\S]*?\\$\\$",
    nested_comments=true,
    nests_recursion=false,
    ignores_trailing_spaces=true,
    text='varchar(65535)',
    type_names={'int64': 'bigint', 'float64': 'double precision', 'double': 'double precision', 'string': 'varchar',
                'bytes': 'varbyte', 'datetime': 'timestamp', 'json': 'super'},
  )) }}
{% endmacro %}

{# The cursor's description has no sizes. Its prepared statement has them, packed in the type's modifier. #}
{% macro redshift__describe(sql) %}
  {% if understudy.on_v2() %}
    {{ return(understudy.default__describe(sql)) }}
  {% endif %}
  {% set names = {
    16: 'boolean', 20: 'bigint', 21: 'smallint', 23: 'integer', 700: 'real', 701: 'double precision', 1042: 'char', 1082: 'date',
    1083: 'time', 1114: 'timestamp', 1184: 'timestamptz', 1186: 'interval', 1188: 'interval year to month', 1190: 'interval day to second',
    1266: 'timetz', 1700: 'numeric', 3000: 'geometry', 3001: 'geography', 3999: 'geometry', 4000: 'super', 6551: 'varbyte',
  } %}
  {% do understudy.redshift_check_size(sql) %}
  {% set cursor, columns = understudy.run_on_cursor(sql), [] %}
  {% for column in cursor.description %}
    {% set type, size = names.get(column[1], 'varchar'), cursor.ps['row_desc'][loop.index0]['type_modifier'] - 4 %}
    {% if type == 'numeric' %}
      {% set type = 'numeric(' ~ size // 65536 ~ ',' ~ size % 65536 ~ ')' if size > 0 else 'numeric(38,18)' %}
    {% elif type in ('char', 'varchar') %}
      {% set type = type ~ '(' ~ size ~ ')' if size > 0 else 'varchar' %}
    {% endif %}
    {% do columns.append({'name': column[0], 'type': type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# A varchar's length counts bytes, and a cast cuts what is longer without a word. #}
{% macro redshift__cast_name(type) %}
  {% set is_padded = modules.re.search('(?i)^n?char(acter)?\\s*(\\(|$)', type.name) %}
  {{ return('varchar(65535)' if type.kind == 'text' and not is_padded else type.name) }}
{% endmacro %}

{% macro redshift__as_text(value, type, precision) %}
  {% if type.kind == 'float' %}
    {# A 4-byte 19.99 widens to 19.98999977, so it goes by way of its text. #}
    {{ return(understudy.float_text('cast(cast(' ~ value ~ ' as varchar) as double precision)' if type.single else value, precision)) }}
  {% elif type.kind == 'decimal' %}
    {{ return(understudy.default__as_text(value, type, precision)) }}
  {% elif type.kind == 'text' %}
    {# No comparison sees trailing spaces, so a text that ends in one gets an end mark, as does one that ends in the mark. #}
    {% set text = 'collate(cast(' ~ value ~ " as varchar(65535)), 'case_sensitive')" %}
    {{ return('case when right(' ~ text ~ " || '.', 2) in (' .', '\u2403.') then " ~ text ~ " || '\u2403' else " ~ text ~ ' end') }}
  {% endif %}
  {{ return(understudy.redshift__as_cell(value, type)) }}
{% endmacro %}

{# There is no cast between boolean and text. #}
{% macro redshift__as_cell(value, type) %}
  {% set function = {'super': 'json_serialize', 'varbyte': 'to_hex', 'geometry': 'st_asewkt', 'geography': 'st_asewkt'}.get(type.name | lower) %}
  {% if type.kind == 'boolean' %}
    {{ return('case when ' ~ value ~ " then 'true' when not " ~ value ~ " then 'false' end") }}
  {% endif %}
  {{ return(function ~ '(' ~ value ~ ')' if function else understudy.default__as_cell(value, type)) }}
{% endmacro %}

{% macro redshift__from_cell(cell, type) %}
  {% set function = {'super': 'json_parse', 'varbyte': 'from_hex', 'geometry': 'st_geomfromewkt', 'geography': 'st_geogfromtext'}.get(type.name | lower) %}
  {% if type.kind == 'boolean' %}
    {{ return('(' ~ cell ~ " = 'true')") }}
  {% endif %}
  {{ return(function ~ '(' ~ cell ~ ')' if function else understudy.default__from_cell(cell, type)) }}
{% endmacro %}

{% macro redshift__loses_part(cell, type) %}
  {{ return(none) }}
{% endmacro %}

{# `values` is no table here. The first select has no row: it names and types the columns. #}
{% macro redshift__literal_rows(names, rows) %}
  {% set null = 'cast(null as varchar(65535)) as ' %}
  {{ return('(\n    select ' ~ null ~ names | join(', ' ~ null) ~ ' where 1 = 0\n    union all select '
    ~ rows | join('\n    union all select ') ~ '\n  ) as understudy_rows') }}
{% endmacro %}

{% macro redshift__send(sql, fetch, limit) %}
  {% do understudy.redshift_check_size(sql) %}
  {{ return(understudy.default__send(sql, fetch, limit)) }}
{% endmacro %}

{% macro redshift_check_size(sql) %}
  {% do understudy.check_statement_size(sql.encode('utf-8') | length, 16000000, 'bytes') if sql | length > 4000000 %}
{% endmacro %}

{# The adapter commits each statement, so nothing can be rolled back. #}
{% macro redshift__open_scratch() %}{% endmacro %}

{% macro redshift__close_scratch(tables) %}
  {% do understudy.default__close_scratch(tables) %}
{% endmacro %}

{# For a profile with `autocommit: false`. #}
{% macro redshift__recover() %}
  {% do understudy.run_sql('rollback') %}
{% endmacro %}

{% macro redshift__row_hash(values) %}
  {% set hash = namespace(sql='cast(0 as bigint)') %}
  {% for value in values %}
    {% set hash.sql = 'fnv_hash(coalesce(fnv_hash(' ~ value ~ '), 0), ' ~ hash.sql ~ ')' %}
  {% endfor %}
  {{ return(hash.sql) }}
{% endmacro %}

{% macro redshift__diff_fetch(sql) %}
  {{ return(understudy.default__diff_fetch(sql)) }}
{% endmacro %}

{% macro redshift__diff_raw(value, type) %}
  {{ return(understudy.default__diff_raw(value, type)) }}
{% endmacro %}
