{# BigQuery casts no array or struct from or to text, so these walk its type. #}

{# {item} of an array, or {fields: [(name, type)]} of a struct. #}
{% macro bigquery_parts(type) %}
  {% set inner = type.name.split('<', 1)[1][:-1] %}
  {% if type.name[:5] | lower == 'array' %}
    {{ return({'item': understudy.column_type(inner)}) }}
  {% endif %}
  {% set fields = [] %}
  {% for field in understudy.split_list(inner | replace('<', '{') | replace('>', '}')) %}
    {% for name, field_type in modules.re.findall('(?s)^(`[^`]+`|\\w+)\\s+(.*)$', field | replace('{', '<') | replace('}', '>')) %}
      {% do fields.append((name.strip('`'), understudy.column_type(field_type))) %}
    {% else %}
      {% do understudy.refuse('A field of ' ~ type.name ~ ' has no name. Name each field.') %}
    {% endfor %}
  {% endfor %}
  {{ return({'fields': fields}) }}
{% endmacro %}

{# SQL: the value as JSON text with each leaf as its own `as_text`. #}
{% macro bigquery_nested_text(value, type, precision, depth) %}
  {% if type.kind != 'nested' %}
    {{ return('to_json_string(' ~ understudy.bigquery__as_text(value, type, precision) ~ ')') }}
  {% endif %}
  {% set parts, item, texts = understudy.bigquery_parts(type), 'understudy_item_' ~ depth, [] %}
  {% for name, field_type in parts.get('fields', []) %}
    {% do texts.append(understudy.literal(('' if loop.first else ', ') ~ tojson(name) ~ ': ') ~ ' || '
      ~ understudy.bigquery_nested_text('(' ~ value ~ ').' ~ understudy.quoted(name), field_type, precision, depth + 1)) %}
  {% endfor %}
  {% set text = "'{' || " ~ texts | join(' || ') ~ " || '}'" if texts else "'[' || array_to_string("
    ~ understudy.bigquery_mapped(value, item, understudy.bigquery_nested_text(item, parts.item, precision, depth + 1)) ~ ", ', ') || ']'" %}
  {{ return('case when ' ~ value ~ ' is not null then ' ~ text ~ (" else 'null'" if depth else '') ~ ' end') }}
{% endmacro %}

{% macro bigquery_mapped(array, item, each) %}
  {{ return('array(select ' ~ each ~ ' from unnest(' ~ array ~ ') as ' ~ item ~ ' with offset as ' ~ item ~ '_at order by ' ~ item ~ '_at)') }}
{% endmacro %}

{# SQL: the value of `type` that a JSON value spells. JSON of another shape is an error, where BigQuery would give NULL. #}
{% macro bigquery_from_json(json, type, depth) %}
  {% if type.kind == 'json' %}
    {{ return(json) }}
  {% endif %}
  {% set parts, item, fields = understudy.bigquery_parts(type) if type.kind == 'nested' else {}, 'understudy_json_' ~ depth, [] %}
  {% for name, field_type in parts.get('fields', []) %}
    {% do fields.append(understudy.bigquery_from_json(json ~ '[' ~ understudy.literal(name) ~ ']', field_type, depth + 1) ~ ' as ' ~ understudy.quoted(name)) %}
  {% endfor %}
  {% set shapes, value = ("'object'", 'struct(' ~ fields | join(', ') ~ ')') if fields
    else ("'array'", understudy.bigquery_mapped('json_query_array(' ~ json ~ ')', item, understudy.bigquery_from_json(item, parts.item, depth + 1))) if parts
    else ("'string', 'number', 'boolean'", understudy.bigquery__from_cell('json_value(' ~ json ~ ')', type)) %}
  {{ return('case when json_type(' ~ json ~ ') in (' ~ shapes ~ ') then ' ~ value ~ ' when json_type(' ~ json ~ ") <> 'null' then error(to_json_string("
    ~ json ~ ') || ' ~ understudy.literal(' does not fit the type ' ~ type.name) ~ ') end') }}
{% endmacro %}

{# SQL: true where a decimal would be rounded or a field dropped; none if neither can be. Other misfits fail their cast. #}
{% macro bigquery_json_loses(json, type, depth) %}
  {% if type.kind == 'decimal' %}
    {% set exact = 'cast(json_value(' ~ json ~ ') as bignumeric)' %}
    {{ return('round(' ~ exact ~ ', ' ~ type.scale ~ ') <> ' ~ exact) }}
  {% elif type.kind != 'nested' %}
    {{ return(none) }}
  {% endif %}
  {% set parts, item = understudy.bigquery_parts(type), 'understudy_json_' ~ depth %}
  {% if 'item' in parts %}
    {% set each = understudy.bigquery_json_loses(item, parts.item, depth + 1) %}
    {{ return(each and 'exists (select 1 from unnest(json_query_array(' ~ json ~ ')) as ' ~ item ~ ' where ' ~ each ~ ')') }}
  {% endif %}
  {% set names, losses = [], [] %}
  {% for name, field_type in parts.fields %}
    {% do names.append(understudy.literal(name)) %}
    {% do losses.append(understudy.bigquery_json_loses(json ~ '[' ~ names[-1] ~ ']', field_type, depth + 1)) %}
  {% endfor %}
  {% do losses.append('exists (select 1 from unnest(json_keys(' ~ json ~ ', 1)) as understudy_key where '
    ~ "trim(understudy_key, '\"') not in (" ~ names | join(', ') ~ '))') %}
  {{ return(losses | select | join(' or ')) }}
{% endmacro %}
