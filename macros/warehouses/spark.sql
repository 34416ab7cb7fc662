{#
  Spark's values. Nested ones are in `spark_nested.sql`, and tables in `spark_scratch.sql`.

  dbt-spark turns ANSI mode off, and a cast then gives NULL for what it cannot read. No SQL here
  depends on that mode.
#}

{# Spark computes a CTE anew for each of its readers, unless it holds a random value. #}
{% macro spark__dialect() %}
  {{ return(dict(understudy.default__dialect(),
    quote='`',
    folds_to=none,
    backslash_escapes=true,
    substitutes_variables=true,
    string_pattern="\\b[rR](?:'[^']*'|\"[^\"]*\")|'(?:[^'\\\\]|\\\\[\\s\\S])*'|\"(?:[^\"\\\\]|\\\\[\\s\\S])*\"",
    nested_comments=true,
    integer='int',
    text='string',
    double='double',
    timestamp='timestamp_ntz',
    timestamptz='timestamp',
    angle_brackets=true,
    type_names={'integer': 'int', 'int64': 'bigint', 'float64': 'double', 'double precision': 'double', 'text': 'string', 'varchar': 'string',
                'void': 'string', 'bytes': 'binary', 'decimal': 'decimal(10,0)', 'numeric': 'decimal(10,0)', 'bignumeric': 'decimal(38,18)',
                'datetime': 'timestamp_ntz', 'timestamptz': 'timestamp'},
    type_kinds={'float': 'real', 'timestamp': 'timestamptz'},
    file_format='parquet',
    compute_once='rand() as understudy_chance',
  )) }}
{% endmacro %}

{# `describe` shortens a struct of over 25 fields, and `typeof` does not. Neither quotes a field's name. #}
{% macro spark__describe(sql) %}
  {% set columns = [] %}
  {% for row in understudy.fetch_rows('describe query ' ~ sql) %}
    {% set type = row[1] if ' more field' not in row[1] else understudy.fetch_rows(
      'select typeof(first(' ~ understudy.quoted(row[0]) ~ ')) from (' ~ sql ~ ') understudy_wide')[0][0] %}
    {% do columns.append({'name': row[0], 'type': modules.re.sub('(?<=[<,])(?!\\w+:)([^<>,:`]+):', '`\\1`:', type) if ':' in type else type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro spark__as_text(value, type, precision) %}
  {% if type.kind == 'float' %}
    {# A 4-byte 19.99 widens to 19.98999977, so it goes by way of its shortest text. #}
    {% set double = 'cast(cast(' ~ value ~ ' as string) as double)' if type.single else value %}
    {% set digits = "format_string('%.12g', " ~ double ~ ' + 0D)' %}
    {% set rounded = '' if precision is none else 'when abs(' ~ value ~ ') < 1e15 then '
      ~ understudy.spark__as_text('cast(' ~ digits ~ ' as decimal(38, 22))', {'kind': 'decimal'}, precision) ~ ' ' %}
    {{ return('case ' ~ rounded ~ 'when ' ~ value ~ ' is not null then regexp_replace(' ~ digits ~ ", '([.][0-9]*[1-9])0*(?=e|$)|[.]0*(?=e|$)', '$1') end") }}
  {% elif type.kind == 'decimal' %}
    {# A cast would write 0.0000001 as 1E-7. #}
    {{ return('format_number(' ~ (value if precision is none else 'round(' ~ value ~ ', ' ~ precision ~ ')') ~ ", '0." ~ '#' * 38 ~ "')") }}
  {% elif type.kind == 'timestamptz' %}
    {{ return('replace(' ~ understudy.spark__as_cell(value, type) ~ ", '+00:00', '')") }}
  {% elif type.kind == 'nested' %}
    {{ return(understudy.spark_json(understudy.spark_text_leaves(value, type, {'precision': precision}, 0))) }}
  {% endif %}
  {{ return(understudy.spark__as_cell(value, type)) }}
{% endmacro %}

{% macro spark__as_cell(value, type) %}
  {% if type.kind == 'decimal' %}
    {{ return(understudy.spark__as_text(value, type, none)) }}
  {% elif type.kind == 'timestamptz' %}
    {# Where clocks go back, only the offset tells two instants apart. #}
    {{ return('concat(cast(' ~ value ~ ' as string), date_format(' ~ value ~ ", 'xxxxx'))") }}
  {% elif type.kind == 'binary' %}
    {{ return("concat('\\\\x', lower(hex(" ~ value ~ ')))') }}
  {% elif type.kind == 'json' %}
    {{ return('to_json(' ~ value ~ ')') }}
  {% elif type.kind == 'nested' %}
    {{ return(understudy.spark_json(understudy.spark_text_leaves(value, type, none, 0))) }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as string)') }}
{% endmacro %}

{% macro spark__from_cell(cell, type, depth=0) %}
  {% set text = 'cast(' ~ cell ~ ' as string)' %}
  {% if type.kind == 'text' %}
    {{ return('cast(' ~ cell ~ ' as ' ~ ('string' if type.length else type.name) ~ ')') }}
  {% elif type.kind == 'json' %}
    {{ return('parse_json(' ~ text ~ ')') }}
  {% elif type.kind == 'binary' %}
    {{ return('case when ' ~ text ~ " rlike '^(\\\\\\\\x(\\\\p{XDigit}{2})*+)++$' then unhex(replace(" ~ text ~ ", '\\\\x', '')) else cast(" ~ text ~ ' as binary) end') }}
  {% endif %}
  {% set value = understudy.spark_from_json(text if depth else understudy.spark_exact_json(text, type), understudy.spark_parts(type), depth)
    if type.kind == 'nested' else 'try_cast(' ~ cell ~ ' as ' ~ type.name ~ ')' %}
  {{ return('case when ' ~ cell ~ ' is not null then coalesce(' ~ value ~ ', raise_error(concat(' ~ cell ~ ', '
    ~ understudy.literal(' does not fit the type ' ~ type.name) ~ '))) end') }}
{% endmacro %}

{% macro spark__loses_part(cell, type) %}
  {{ return(understudy.spark_loses(understudy.spark_exact_json('cast(' ~ cell ~ ' as string)', type), type, 0) if type.kind == 'nested' else none) }}
{% endmacro %}

{% macro spark__frozen_clock(now) %}
  {% set clock = understudy.default__frozen_clock(now) %}
  {{ return([('getdate\\s*\\(\\s*\\)', clock[0][1]), ('unix_timestamp\\s*\\(\\s*\\)', 'unix_timestamp(' ~ clock[0][1] ~ ')')] + clock) }}
{% endmacro %}

{# Spark's hashes pass over a NULL, and refuse a map. #}
{% macro spark__row_hash(values) %}
  {{ return('xxhash64(coalesce(cast(' ~ values | join(" as string), '\\t'), coalesce(cast(") ~ " as string), '\\t'))") }}
{% endmacro %}
