{#
  What the engine knows of a warehouse type:
    name    the type as this warehouse spells it
    kind    integer, decimal, float, boolean, text, enum, date, timestamp, timestamptz, time,
            interval, json, binary, uuid, nested (array, struct, map) or other
    digits  a decimal's precision, or none
    scale   the digits kept after the point, of a number or a time; none if there is no limit
    length  the characters that a text holds, or none
    single  whether a float has 4 bytes
    is_opaque  whether only the warehouse can parse its values
    cast_name  see `cast_name`
    misfit  see `misfit_pattern`
#}
{% macro column_type(name) %}
  {% set known = understudy.memo().setdefault('column_types', {}) %}
  {% if name not in known %}
    {% do known.update({name: understudy.parse_type(name | trim)}) %}
  {% endif %}
  {{ return(known[name]) }}
{% endmacro %}

{% macro parse_type(given) %}
  {% set re = modules.re %}
  {% set dialect = understudy.dialect() %}
  {% set name = dialect.type_names.get(given | lower) or (understudy.bracketed_type(given) if '<' in given and not dialect.angle_brackets else given) %}
  {% set bare = re.sub('\\s*\\(.*\\)', '', name | lower | replace('\n', ' ')) %}
  {% set sizes = re.findall('\\d+', name.split('(', 1)[1]) | map('int') | list if '(' in name else [] %}

  {% set found = [dialect.type_kinds[bare]] if bare in dialect.type_kinds else [] %}
  {% for kind, pattern in [
    ('nested', '.*\\]|(array|struct|map|tuple)\\b.*'),
    ('integer', 'u?(tiny|small|big|huge|byte)?int(eger|\\d+)?|long|short|bignum'),
    ('decimal', '(big)?(decimal|numeric)|number|dec|fixed'),
    ('real', 'real|float4'),
    ('float', 'float\\d*|double( precision)?'),
    ('boolean', 'bool(ean)?'),
    ('text', 'text|string( collate .*)?|n?(var|bp)?char(acter)?( varying)?|name'),
    ('enum', 'enum'),
    ('date', 'date'),
    ('timestamptz', 'timestamp(_?l?tz| with( local)? time zone)'),
    ('timestamp', 'timestamp.*|datetime'),
    ('time', 'time( without time zone)?'),
    ('interval', 'interval.*'),
    ('json', 'jsonb?|variant|object|super'),
    ('binary', 'blob|bytea|bytes|(var)?binary|varbyte'),
    ('uuid', 'uuid'),
    ('other', '.*'),
  ] if not found and understudy.is_all(pattern, bare) %}
    {% do found.append(kind) %}
  {% endfor %}
  {% set kind = found[0] %}

  {% if kind == 'decimal' %}
    {% set scale = (sizes + [0])[1] if sizes else dialect.decimal_scale %}
  {% elif kind in ('timestamp', 'timestamptz', 'time') %}
    {% set scale = sizes[0] if sizes else {'timestamp_s': 0, 'timestamp_ms': 3, 'timestamp_ns': 9}.get(bare, 6) %}
  {% else %}
    {% set scale = 0 if kind == 'integer' else none %}
  {% endif %}
  {% set type = {
    'name': name,
    'kind': 'float' if kind == 'real' else kind,
    'digits': sizes[0] if kind == 'decimal' and sizes else none,
    'scale': scale,
    'length': (sizes[0] if sizes else 1 if bare in ('char', 'character') else none) if kind == 'text' else none,
    'single': kind == 'real',
    'is_opaque': kind in ('nested', 'other'),
  } %}
  {{ return(dict(type, cast_name=understudy.cast_name(type), misfit=understudy.misfit_pattern(type))) }}
{% endmacro %}

{# BigQuery's `array<int64>` and `struct<a string>`, as `bigint[]` and `struct(a text)`. #}
{% macro bracketed_type(given) %}
  {% set kind, inner = given[:-1].split('<', 1) %}
  {% if kind | trim | lower == 'array' %}
    {{ return(understudy.column_type(inner).name ~ '[]') }}
  {% endif %}
  {% set fields = [] %}
  {% for field in understudy.split_list(inner | replace('<', '{') | replace('>', '}')) %}
    {% set name, type = (field | replace('{', '<') | replace('}', '>')).split(none, 1) %}
    {% do fields.append(name ~ ' ' ~ understudy.column_type(type).name) %}
  {% endfor %}
  {{ return(kind ~ '(' ~ fields | join(', ') ~ ')') }}
{% endmacro %}
