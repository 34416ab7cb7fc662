{# Spark's arrays, maps and structs. As cells they are JSON, which is read one level at a time. #}

{# {shape: array, map or struct, types, names (of a struct's fields)} #}
{% macro spark_parts(type) %}
  {% set re = modules.re %}
  {% set found = re.findall('(?s)^(\\w+)\\s*<(.*)>$', type.name) %}
  {% if not found %}
    {% do understudy.refuse("Spark has no type '" ~ type.name ~ "'. Write a nested type as in array<int>, map<string, int> or struct<a: int>.") %}
  {% endif %}
  {% set parts = {'shape': found[0][0] | lower, 'types': [], 'names': []} %}
  {% for item in understudy.split_list(found[0][1] | replace('<', '{') | replace('>', '}')) if item %}
    {% set item = item | replace('{', '<') | replace('}', '>') %}
    {% set name, inner = re.findall('(?s)^(`(?:[^`]|``)*`|\\w+)[\\s:]*(.*)$', item)[0] if parts.shape == 'struct' else (none, item) %}
    {% do parts.names.append(understudy.identifier_name(name)) if name %}
    {% do parts.types.append(understudy.column_type(inner)) %}
  {% endfor %}
  {{ return(parts) }}
{% endmacro %}

{% macro spark_json(value) %}
  {{ return('to_json(' ~ value ~ ", map('ignoreNullFields', 'false'))") }}
{% endmacro %}

{# SQL: the value with a map's entries in key order, and its leaves as text: to be compared if
   `compared` is {precision}, or else as cells, where those that JSON holds whole stay as they are. #}
{% macro spark_text_leaves(value, type, compared, depth) %}
  {% if type.kind != 'nested' %}
    {{ return(understudy.spark__as_text(value, type, compared.precision) if compared
      else value if type.kind in ('integer', 'float', 'boolean') else understudy.spark__as_cell(value, type)) }}
  {% endif %}
  {% set parts, item = understudy.spark_parts(type), 'understudy_item_' ~ depth %}
  {% if parts.shape == 'array' %}
    {{ return('transform(' ~ value ~ ', ' ~ item ~ ' -> ' ~ understudy.spark_text_leaves(item, parts.types[0], compared, depth + 1) ~ ')') }}
  {% elif parts.shape == 'map' %}
    {{ return('map_from_entries(array_sort(transform(map_entries(' ~ value ~ '), ' ~ item ~ " -> named_struct('key', "
      ~ understudy.spark__as_cell(item ~ '.key', parts.types[0]) ~ ", 'value', " ~ understudy.spark_text_leaves(item ~ '.value', parts.types[1], compared, depth + 1)
      ~ ')), (understudy_a, understudy_b) -> int(understudy_a.key > understudy_b.key) - int(understudy_a.key < understudy_b.key)))') }}
  {% endif %}
  {% set fields = [] %}
  {% for name in parts.names %}
    {% do fields.append(understudy.literal(name) ~ ', '
      ~ understudy.spark_text_leaves('(' ~ value ~ ').' ~ understudy.quoted(name), parts.types[loop.index0], compared, depth)) %}
  {% endfor %}
  {{ return('case when ' ~ value ~ ' is not null then named_struct(' ~ fields | join(', ') ~ ') end') }}
{% endmacro %}

{# SQL: the JSON text with its numbers in quotes, where a decimal could lose digits as a double. #}
{% macro spark_exact_json(text, type) %}
  {% if not modules.re.search('(?i)\\b(dec|decimal|numeric)\\s*\\(', type.name) or 'variant' in type.name | lower %}
    {{ return(text) }}
  {% endif %}
  {% set pattern = '\\G((?:"(?:[^"\\\\]++|\\\\.)*+"|[^"0-9-]++|-(?![0-9]))*+)(-?[0-9][-+0-9.eE]*)' %}
  {{ return('regexp_replace(' ~ text ~ ', ' ~ understudy.literal(pattern) ~ ", '$1\"$2\"')") }}
{% endmacro %}

{# SQL: the JSON text's items, or its fields by name, each as text. #}
{% macro spark_json_level(text, shape) %}
  {{ return('from_json(' ~ text ~ ", '" ~ ('array<string>' if shape == 'array' else 'map<string,string>') ~ "', map('mode', 'FAILFAST'))") }}
{% endmacro %}

{% macro spark_from_json(text, parts, depth) %}
  {% set level = understudy.spark_json_level(text, parts.shape) %}
  {% set key, item = 'understudy_key_' ~ depth, 'understudy_text_' ~ depth %}
  {% if parts.shape == 'struct' %}
    {% set fields = [] %}
    {% for name in parts.names %}
      {% do fields.append(understudy.literal(name) ~ ', '
        ~ understudy.spark__from_cell('try_element_at(' ~ item ~ ', ' ~ understudy.literal(name) ~ ')', parts.types[loop.index0], depth + 1)) %}
    {% endfor %}
    {# The lambda gives the parsed fields a name. #}
    {{ return('transform(array(' ~ level ~ '), ' ~ item ~ ' -> case when ' ~ item ~ ' is not null then named_struct(' ~ fields | join(', ') ~ ') end)[0]') }}
  {% endif %}
  {% set value = understudy.spark__from_cell(item, parts.types[-1], depth + 1) %}
  {% if parts.shape == 'array' %}
    {{ return('transform(' ~ level ~ ', ' ~ item ~ ' -> ' ~ value ~ ')') }}
  {% endif %}
  {% set entry = ', (' ~ key ~ ', ' ~ item ~ ') -> ' %}
  {{ return('transform_keys(transform_values(' ~ level ~ entry ~ value ~ ')' ~ entry ~ understudy.spark__from_cell(key, parts.types[0], depth + 1) ~ ')') }}
{% endmacro %}

{# SQL: true where a leaf would be rounded or cut, or a field has no place in the type. #}
{% macro spark_loses(text, type, depth) %}
  {% if type.kind != 'nested' %}
    {% set wide = {'integer': 'double', 'decimal': 'double', 'date': 'timestamp'}.get(type.kind) %}
    {{ return('(' ~ [
      wide and 'not (cast(try_cast(' ~ text ~ ' as ' ~ type.name ~ ') as ' ~ wide ~ ') <=> try_cast(' ~ text ~ ' as ' ~ wide ~ '))',
      type.scale is not none and text ~ " rlike '[.][0-9]{" ~ type.scale ~ "}0*[1-9][^eE]*$'",
      type.length and 'length(' ~ text ~ ') > ' ~ type.length,
      'false',
    ] | select | join(' or ') ~ ')') }}
  {% endif %}
  {% set parts, item = understudy.spark_parts(type), 'understudy_part_' ~ depth %}
  {% set level = understudy.spark_json_level(text, parts.shape) %}
  {% if parts.shape == 'array' %}
    {{ return('exists(' ~ level ~ ', ' ~ item ~ ' -> ' ~ understudy.spark_loses(item, parts.types[0], depth + 1) ~ ')') }}
  {% endif %}
  {% set tests = [] %}
  {% for inner in parts.types %}
    {% set lost = understudy.spark_loses(item ~ ('.key' if parts.shape == 'map' and loop.first else '.value'), inner, depth + 1) %}
    {% do tests.append('when ' ~ item ~ '.key = ' ~ understudy.literal(parts.names[loop.index0]) ~ ' then ' ~ lost if parts.names else lost) %}
  {% endfor %}
  {{ return('exists(map_entries(' ~ level ~ '), ' ~ item ~ ' -> ' ~ ('case ' ~ tests | join(' ') ~ ' else true end' if parts.names else tests | join(' or ')) ~ ')') }}
{% endmacro %}
