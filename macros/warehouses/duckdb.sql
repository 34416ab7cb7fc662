{% macro duckdb__dialect() %}
  {{ return(dict(understudy.default__dialect(),
    folds_to=none,
    string_pattern=understudy.postgres__dialect().string_pattern,
    nested_comments=true,
    has_cursor=not understudy.on_v2(),
    rolls_back_ddl=not target.get('disable_transactions'),
    double='double',
    decimal_scale=3,
    type_names={'float64': 'double', 'bytes': 'blob', 'bignumeric': 'decimal(38,18)', '"null"': 'integer'},
    type_kinds={'float': 'real', 'int8': 'integer'},
  )) }}
{% endmacro %}

{% macro duckdb__describe(sql) %}
  {% set columns = [] %}
  {% for column in (understudy.run_on_cursor(sql).description if understudy.dialect().has_cursor else understudy.fetch_rows('describe ' ~ sql)) %}
    {% do columns.append({'name': column[0], 'type': column[1] | string}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro duckdb__as_text(value, type, precision) %}
  {% if type.kind == 'float' %}
    {# A 4-byte 19.99 widens to 19.98999977, so it goes by way of its shortest text. #}
    {% set double = 'cast(cast(' ~ value ~ ' as varchar) as double)' if type.single else value %}
    {% set digits = "replace(printf('%.12g', " ~ double ~ " + 0.0), '-nan', 'nan')" %}
    {% if precision is none %}
      {{ return(digits) }}
    {% endif %}
    {% set exact = 'cast(' ~ digits ~ ' as decimal(38, 22))' %}
    {% set rounded = understudy.duckdb__as_text(exact, {'kind': 'decimal'}, precision) %}
    {{ return('case when abs(' ~ value ~ ') < 1e15 then ' ~ rounded ~ ' else ' ~ digits ~ ' end') }}
  {% elif type.kind == 'decimal' %}
    {% set rounded = value if precision is none else 'round(' ~ value ~ ', ' ~ precision ~ ')' %}
    {% set trimmed = "regexp_replace(cast(" ~ rounded ~ " as varchar), '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')" %}
    {% if type.digits and type.digits > type.scale %}
      {{ return(trimmed) }}
    {% endif %}
    {# A decimal with no digit before the point prints as .5 #}
    {{ return("regexp_replace(" ~ trimmed ~ ", '^(-?)(\\.|$)', '\\10\\2')") }}
  {% elif type.kind == 'text' %}
    {{ return('cast(' ~ value ~ ' as varchar) collate "C"') }}
  {% elif type.kind == 'json' %}
    {{ return("cast(json_normalize(cast(" ~ value ~ " as json)) as varchar)") }}
  {% elif type.kind == 'interval' %}
    {{ return('cast(normalized_interval(' ~ value ~ ') as varchar)') }}
  {% elif type.kind == 'nested' %}
    {{ return('cast(' ~ understudy.duckdb_text_leaves(value, type, precision, 0) ~ ' as varchar)') }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as varchar)') }}
{% endmacro %}

{# SQL: the nested value with every leaf as text, and a map's entries in key order. #}
{% macro duckdb_text_leaves(value, type, precision, depth) %}
  {% if type.kind != 'nested' %}
    {{ return(understudy.duckdb__as_text(value, type, precision)) }}
  {% endif %}
  {% set item = 'understudy_item_' ~ depth %}
  {% set list_of = modules.re.findall('(?s)^(.*)\\[\\d*\\]$', type.name) %}
  {% if list_of %}
    {% set each = understudy.duckdb_text_leaves(item, understudy.column_type(list_of[0]), precision, depth + 1) %}
    {{ return('list_transform(' ~ value ~ ', lambda ' ~ item ~ ': ' ~ each ~ ')') }}
  {% endif %}
  {% set inner = understudy.split_list(type.name.split('(', 1)[1][:-1]) %}
  {% if type.name[:3] | lower == 'map' %}
    {% set entries = understudy.column_type('struct(key ' ~ inner[0] ~ ', value ' ~ inner[1] ~ ')[]') %}
    {{ return('list_sort(' ~ understudy.duckdb_text_leaves('map_entries(' ~ value ~ ')', entries, precision, depth) ~ ')') }}
  {% endif %}
  {% set fields = [] %}
  {% for field in inner %}
    {% for name, field_type in modules.re.findall('(?s)^("(?:[^"]|"")*"|\\w+) +(.*)$', field) %}
      {% do fields.append(name ~ ' := ' ~ understudy.duckdb_text_leaves(
        '(' ~ value ~ ').' ~ name, understudy.column_type(field_type), precision, depth)) %}
    {% endfor %}
  {% endfor %}
  {% if fields | length < inner | length %}
    {{ return('cast(' ~ value ~ ' as varchar)') }}
  {% endif %}
  {{ return('case when ' ~ value ~ ' is not null then struct_pack(' ~ fields | join(', ') ~ ') end') }}
{% endmacro %}

{% macro duckdb__as_cell(value, type) %}
  {% if type.kind == 'nested' %}
    {# JSON holds numbers as doubles, so wide decimals travel as strings. #}
    {% set exact = modules.re.sub('(?i)\\b(decimal\\(\\d+, ?\\d+\\)|u?hugeint)(?=[,)\\[]|$)', 'varchar', type.name) %}
    {% set value = 'to_json(cast(' ~ value ~ ' as ' ~ exact ~ '))' %}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as varchar)') }}
{% endmacro %}

{% macro duckdb__from_cell(cell, type) %}
  {% set plain = 'cast(' ~ cell ~ ' as ' ~ type.name ~ ')' %}
  {% if type.kind != 'nested' %}
    {{ return(plain) }}
  {% endif %}
  {# DuckDB's own syntax is close to JSON, but for maps and escapes such as \n. Only its own allows a
     struct with fields left out, and keeps every digit of a decimal. #}
  {% set needs_json = 'true' if 'map(' in type.name | lower else 'contains(' ~ cell ~ ", '\\')" %}
  {{ return('case when ' ~ needs_json ~ ' and json_valid(' ~ cell ~ ') then cast(cast(' ~ cell ~ ' as json) as '
    ~ type.name ~ ') else ' ~ plain ~ ' end') }}
{% endmacro %}

{% macro duckdb__loses_part(cell, type) %}
  {% set at_end = '(?=[,)\\[]|$)' %}
  {% set wide = modules.re.sub('(?i)\\b(u?(tiny|small|big|huge)?int(eger|\\d+)?|(decimal|numeric)(\\([\\d, ]+\\))?)' ~ at_end, 'double', type.name) %}
  {% set wide = modules.re.sub('(?i)\\b(date|timestamp(_m?s)?)' ~ at_end, 'timestamptz', wide) %}
  {% if type.kind != 'nested' or wide == type.name %}
    {{ return(none) }}
  {% endif %}
  {% set wide = dict(type, name=wide) %}
  {{ return(understudy.duckdb__from_cell(understudy.duckdb__as_cell(understudy.duckdb__from_cell(cell, type), type), wide)
    ~ ' is distinct from ' ~ understudy.duckdb__from_cell(cell, wide)) }}
{% endmacro %}

{% macro duckdb__open_scratch() %}
  {% do understudy.real_adapter().execute('select 1', auto_begin=true) %}
{% endmacro %}

{% macro duckdb__close_scratch(tables) %}
  {% do understudy.roll_back() if understudy.dialect().rolls_back_ddl else understudy.default__close_scratch(tables) %}
{% endmacro %}

{# Two open transactions may not create the same function, so each case makes a temporary one. #}
{% macro duckdb__apply_header(header) %}
  {% do understudy.run_sql(modules.re.sub(
    '(?i)\\bcreate\\s+(or\\s+replace\\s+)?(?=(?:macro|function)\\s+(?:if\\s+not\\s+exists\\s+)?\\w+\\s*\\()', 'create \\1temp ', header)) %}
{% endmacro %}

{% macro duckdb__packed_rows(columns) %}
  {% set items = [] %}
  {% for cells in columns %}
    {% do items.append('nullif(unnest(string_split(' ~ understudy.literal(cells[:-1]) ~ ', chr(65535))), chr(65534)) as c' ~ loop.index) %}
  {% endfor %}
  {{ return('(select\n    ' ~ items | join(',\n    ') ~ '\n  ) as understudy_rows') }}
{% endmacro %}
