{% macro postgres__dialect() %}
  {{ return(dict(understudy.default__dialect(),
    string_pattern="\\b[eE]'(?:[^'\\\\]|''|\\\\[\\s\\S])*'|'(?:[^']|'')*'|\\$\\$[\\s\\S]*?\\$\\$|\\$[A-Za-z_]\\w*\\$[\\s\\S]*?\\$[A-Za-z_]\\w*\\$",
    nested_comments=true,
    has_cursor=not understudy.on_v2(),
    rolls_back_ddl=true,
    text='text',
    decimal_scale=none,
    type_names={'int64': 'bigint', 'float64': 'double precision', 'double': 'double precision', 'string': 'text',
                'bytes': 'bytea', 'datetime': 'timestamp', 'bignumeric': 'numeric'},
  )) }}
{% endmacro %}

{# The driver gives a type's oid and size. The common oids are fixed; the catalog names the rest. #}
{% macro postgres__describe(sql) %}
  {% if not understudy.dialect().has_cursor %}
    {{ return(understudy.default__describe(sql)) }}
  {% endif %}
  {% set memo = understudy.memo() %}
  {% if 'postgres_types' not in memo %}
    {% do memo.update({'postgres_types': {
      16: 'boolean', 17: 'bytea', 20: 'bigint', 21: 'smallint', 23: 'integer', 25: 'text', 114: 'json',
      700: 'real', 701: 'double precision', 1042: 'bpchar', 1043: 'varchar', 1082: 'date', 1083: 'time',
      1114: 'timestamp', 1184: 'timestamptz', 1186: 'interval', 1700: 'numeric', 2950: 'uuid', 3802: 'jsonb',
      1014: 'bpchar[]', 1015: 'varchar[]', 1231: 'numeric[]',
    }}) %}
  {% endif %}
  {% set names = memo.postgres_types %}
  {% set described = understudy.run_on_cursor(sql).description %}
  {% set unknown = described | map(attribute=1) | reject('in', names) | list %}
  {% if unknown %}
    {% for row in understudy.fetch_rows('select oid::bigint, format_type(oid, -1) from pg_type where oid in (' ~ unknown | join(', ') ~ ')') %}
      {% do names.update({row[0] | int: row[1]}) %}
    {% endfor %}
  {% endif %}

  {% set columns = [] %}
  {% for name, oid, _, size, digits, scale, _ in described %}
    {% if oid == 1700 and digits and digits <= 1000 %}
      {% set type = 'numeric(' ~ digits ~ ',' ~ scale ~ ')' %}
    {% elif oid == 1231 and size > 0 %}
      {% set type = 'numeric(' ~ size // 65536 ~ ',' ~ size % 65536 ~ ')[]' %}
    {% elif oid in (1042, 1043, 1014, 1015) and size > 0 %}
      {% set type = names[oid] | replace('char', 'char(' ~ size ~ ')') %}
    {% else %}
      {% set type = names[oid] %}
    {% endif %}
    {% do columns.append({'name': name, 'type': type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro postgres__as_text(value, type, precision) %}
  {% if type.kind == 'float' %}
    {# A 4-byte 19.99 widens to 19.98999977, so it goes by way of its shortest text. #}
    {% set double = value ~ '::text::float8' if type.single else value %}
    {% set digits = "to_char(" ~ double ~ ", '9.99999999999EEEE')::numeric" %}
    {{ return("case when abs(" ~ value ~ ") < 'Infinity' then "
      ~ understudy.postgres__as_text(digits, {'kind': 'decimal'}, precision) ~ ' else ' ~ value ~ '::text end') }}
  {% elif type.kind == 'decimal' %}
    {{ return('trim_scale(' ~ (value if precision is none else 'round(' ~ value ~ ', ' ~ precision ~ ')') ~ ')::text') }}
  {% elif type.kind == 'text' %}
    {{ return(value ~ '::text collate "C"') }}
  {% elif type.kind == 'json' %}
    {{ return(value ~ '::jsonb::text') }}
  {% elif type.kind == 'interval' %}
    {{ return('justify_interval(' ~ value ~ ')::text') }}
  {% elif type.kind == 'nested' %}
    {% set item = understudy.column_type(type.name.rstrip('[]')) %}
    {% if item.kind in ('float', 'decimal', 'json', 'interval') %}
      {{ return('case when ' ~ value ~ ' is not null then array(select '
        ~ understudy.postgres__as_text('understudy_item', item, precision) ~ ' from unnest(' ~ value ~ ') understudy_item)::text'
        ~ ' || case when array_ndims(' ~ value ~ ') > 1 then array_dims(' ~ value ~ ") else '' end end") }}
    {% endif %}
  {% endif %}
  {{ return(value ~ '::text') }}
{% endmacro %}

{% macro postgres__as_cell(value, type) %}
  {% if type.kind == 'nested' %}
    {{ return('to_json(' ~ value ~ ')::text') }}
  {% elif type.kind == 'other' %}
    {{ return('case json_typeof(to_json(' ~ value ~ ")) when 'object' then to_json(" ~ value ~ ')::text else ' ~ value ~ '::text end') }}
  {% endif %}
  {{ return(value ~ '::text') }}
{% endmacro %}

{# An array or a composite may be spelt as JSON. jsonb_to_record reads that, and hands any other
   text to the type's own parser. #}
{% macro postgres__from_cell(cell, type) %}
  {% if type.kind not in ('nested', 'other') %}
    {{ return('cast(' ~ cell ~ ' as ' ~ type.name ~ ')') }}
  {% endif %}
  {{ return("(select value from jsonb_to_record(jsonb_build_object('value', " ~ understudy.postgres_json_of(cell, type)
    ~ ')) as understudy_cell (value ' ~ type.name ~ '))') }}
{% endmacro %}

{% macro postgres_json_of(cell, type) %}
  {% set opening = '^\\s*\\[' if type.kind == 'nested' else '^\\s*\\{\\s*"[^"]*"\\s*:' %}
  {{ return('case when ' ~ cell ~ " ~ '" ~ opening ~ "' then " ~ cell ~ '::jsonb else to_jsonb(' ~ cell ~ '::text) end') }}
{% endmacro %}

{% macro postgres__loses_part(cell, type) %}
  {% set value = understudy.postgres__from_cell(cell, type) %}
  {% if type.kind == 'other' %}
    {% set given = understudy.postgres_json_of(cell, type) %}
    {% set kept = 'to_jsonb(' ~ value ~ ') -> field.key' %}
    {{ return('case jsonb_typeof(' ~ given ~ ") when 'object' then exists (select from jsonb_each(" ~ given ~ ') field where '
      ~ kept ~ ' is null or jsonb_typeof(' ~ kept ~ ") = 'number' and " ~ kept ~ " <> field.value and jsonb_typeof(field.value) = 'number') end") }}
  {% endif %}
  {% set wide = modules.re.sub('(?i)^(date|timestamp)(?=\\[)', 'timestamptz', modules.re.sub('\\([\\d, ]+\\)', '', type.name)) %}
  {% if type.kind != 'nested' or wide == type.name %}
    {{ return(none) }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as ' ~ wide ~ ') <> ' ~ understudy.postgres__from_cell(cell, dict(type, name=wide))) }}
{% endmacro %}

{% macro postgres__open_scratch() %}
  {% do understudy.real_adapter().execute('begin', auto_begin=true) %}
{% endmacro %}

{% macro postgres__close_scratch(tables) %}
  {% do understudy.roll_back() %}
  {% do understudy.run_sql('set role ' ~ target.role) if target.get('role') %}
{% endmacro %}

{# A rollback also undoes the `set role` with which dbt opened the connection. #}
{% macro postgres__recover() %}
  {% do understudy.run_sql('rollback' ~ ('; set role ' ~ target.role if target.get('role') else '')) %}
{% endmacro %}
