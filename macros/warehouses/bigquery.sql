{# Types and values. `bigquery_nested.sql` has arrays and structs, and `bigquery_jobs.sql` the running of statements. #}

{% macro bigquery__dialect() %}
  {% set strings = [] %}
  {% for quote in ("'''", '"""', "'", '"') %}
    {% do strings.append(quote ~ '(?:[^\\\\]|\\\\[\\s\\S])*?' ~ quote) %}
  {% endfor %}
  {{ return(dict(understudy.default__dialect(),
    quote='`',
    folds_to=none,
    backslash_escapes=true,
    string_pattern=strings | join('|'),
    line_comment='--|#',
    nests_recursion=false,
    integer='int64',
    text='string',
    double='float64',
    timestamp='datetime',
    timestamptz='timestamp',
    decimal_scale=9,
    angle_brackets=true,
    type_names={'bignumeric': 'bignumeric(76,38)', 'bigdecimal': 'bignumeric(76,38)'},
    type_kinds={'timestamp': 'timestamptz'},
  )) }}
{% endmacro %}

{# Only a table's column may have a length or a scale. A cast may not. #}
{% macro bigquery__cast_name(type) %}
  {% if type.kind == 'decimal' %}
    {{ return('bignumeric' if type.name[:3] | lower == 'big' or type.scale > 9 or (type.digits or 0) - type.scale > 29 else 'numeric') }}
  {% endif %}
  {{ return({'integer': 'int64', 'float': 'float64', 'text': 'string'}.get(type.kind) or modules.re.sub('\\s*\\([\\d, ]+\\)', '', type.name)) }}
{% endmacro %}

{% macro bigquery__as_text(value, type, precision) %}
  {% if type.kind == 'float' %}
    {% set digits = "format('%.12g', " ~ value ~ ' + 0.0)' %}
    {% if precision is none %}
      {{ return(digits) }}
    {% endif %}
    {{ return('case when abs(' ~ value ~ ') < 1e15 then cast(round(cast(' ~ digits ~ ' as bignumeric), ' ~ precision ~ ') as string) else ' ~ digits ~ ' end') }}
  {% elif type.kind == 'decimal' and precision is not none %}
    {% set value = 'round(' ~ value ~ ', ' ~ precision ~ ')' %}
  {% elif type.kind == 'text' %}
    {{ return('collate(cast(' ~ value ~ " as string), '')") }}
  {% elif type.kind == 'interval' %}
    {% set value = 'justify_interval(' ~ value ~ ')' %}
  {% elif type.kind == 'nested' %}
    {{ return(understudy.bigquery_nested_text(value, type, precision, 0)) }}
  {% endif %}
  {{ return(understudy.bigquery__as_cell(value, type)) }}
{% endmacro %}

{% macro bigquery__as_cell(value, type) %}
  {% if type.kind in ('json', 'nested') %}
    {{ return('case when ' ~ value ~ ' is not null then to_json_string(' ~ value ~ ') end') }}
  {% elif type.kind == 'binary' %}
    {{ return('to_base64(' ~ value ~ ')') }}
  {% elif type.name | lower == 'geography' %}
    {{ return('st_astext(' ~ value ~ ')') }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as string)') }}
{% endmacro %}

{% macro bigquery__from_cell(cell, type) %}
  {% if type.kind == 'json' %}
    {{ return('parse_json(' ~ cell ~ ')') }}
  {% elif type.kind == 'nested' %}
    {{ return(understudy.bigquery_from_json('parse_json(' ~ cell ~ ')', type, 0)) }}
  {% elif type.kind == 'binary' %}
    {{ return('from_base64(' ~ cell ~ ')') }}
  {% elif type.name | lower == 'geography' %}
    {{ return('st_geogfromtext(' ~ cell ~ ')') }}
  {% endif %}
  {{ return(understudy.default__from_cell(cell, type)) }}
{% endmacro %}

{% macro bigquery__loses_part(cell, type) %}
  {{ return(understudy.bigquery_json_loses('parse_json(' ~ cell ~ ')', type, 0) if type.kind == 'nested' else none) }}
{% endmacro %}

{# There is no `values`. The array is typed, since a bare NULL is an integer. #}
{% macro bigquery__literal_rows(names, rows) %}
  {% set opening = '(' if names | length > 1 else 'struct(' %}
  {{ return('unnest(array<struct<' ~ names | join(' string, ') ~ ' string>>[\n    ' ~ opening ~ rows | join('),\n    ' ~ opening) ~ ')\n  ])') }}
{% endmacro %}

{# A function that is given a time zone becomes the one that converts the instant to that zone. #}
{% macro bigquery__frozen_clock(now) %}
  {% set instant = 'cast(' ~ understudy.literal(now) ~ ' as timestamp)' %}
  {% set no_arguments = '(?:\\s*\\(\\s*\\)|(?!\\s*\\())' %}
  {% set clock = [('current_timestamp' ~ no_arguments, instant)] %}
  {% for part in ('datetime', 'date', 'time') %}
    {% do clock.append(('current_' ~ part ~ no_arguments, part ~ '(' ~ instant ~ ')')) %}
    {% do clock.append(('current_' ~ part ~ '\\s*\\(', part ~ '(' ~ instant ~ ', ')) %}
  {% endfor %}
  {{ return(clock) }}
{% endmacro %}

{# The fields get names, or else each would take its column's, which would then be hashed too. #}
{% macro bigquery__row_hash(values) %}
  {% set fields = [] %}
  {% for value in values %}
    {% do fields.append(value ~ ' as f' ~ loop.index) %}
  {% endfor %}
  {{ return('farm_fingerprint(to_json_string(struct(' ~ fields | join(', ') ~ ')))') }}
{% endmacro %}
