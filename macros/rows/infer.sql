{# The type of a column from its values, the last resort when nothing else gives one. #}

{% macro all_cells_match(cells, pattern) %}
  {{ return(not modules.re.search('(?:^|\uffff)(?!(?:\ufffe|' ~ pattern ~ ')\uffff)[^\uffff]*\uffff', cells)) }}
{% endmacro %}

{# None if every cell is NULL. Only a bare cell can be a number or a boolean; a quoted one is text. #}
{% macro inferred_type(table, index) %}
  {% set re, dialect = modules.re, understudy.dialect() %}
  {% set cells, form = table.columns[index], table.forms[index] %}
  {% set date = '[0-9]{4}-[0-9]{2}-[0-9]{2}' %}
  {% set moment = date ~ '(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\\.[0-9]+)?)?' %}
  {% if not cells | replace('\ufffe\uffff', '') %}
    {{ return(none) }}
  {% elif form == 'bare' and understudy.all_cells_match(cells, '-?(?:0|[1-9][0-9]{0,8})') %}
    {{ return(dialect.integer) }}
  {% elif form == 'bare' and understudy.all_cells_match(cells, '-?(?:0|[1-9][0-9]{0,17})') %}
    {{ return('bigint') }}
  {% elif form == 'bare' and understudy.all_cells_match(cells, '-?(?:0|[1-9][0-9]{0,37})(?:\\.[0-9]{1,30})?') %}
    {% set scale = (re.findall('\\.([0-9]+)', cells) + ['']) | map('length') | max %}
    {% set whole = re.findall('(?<![.0-9])[0-9]+', cells) | map('length') | max %}
    {{ return('decimal(' ~ (18 if whole + scale <= 18 else 38) ~ ',' ~ scale ~ ')') }}
  {% elif form == 'bare' and 'records' not in table and understudy.all_cells_match(cells, '-?(?:[0-9.]+(?:e[-+][0-9]+)?|inf|nan)') %}
    {{ return(dialect.double) }}
  {% elif form == 'bare' and understudy.all_cells_match(cells | lower, 'true|false') %}
    {{ return('boolean') }}
  {% elif form != 'quoted' and understudy.all_cells_match(cells, date) %}
    {{ return('date') }}
  {% elif form != 'quoted' and understudy.all_cells_match(cells, moment ~ ')?') %}
    {{ return(dialect.timestamp) }}
  {% elif form != 'quoted' and understudy.all_cells_match(cells, moment ~ ' ?(?:Z|UTC|[-+][0-9]{2}(?::?[0-9]{2})?)?)?') %}
    {{ return(dialect.timestamptz) }}
  {% endif %}

  {% set might_be = 'a nested value' if form == 'bare' and 'records' not in table
    else none if form != 'bare'
    else 'a date' if understudy.all_cells_match(cells, '[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}(?: [^\uffff]*)?')
    else 'a number' if ',' in cells and understudy.all_cells_match(cells, '-?[0-9][0-9.,]*') else none %}
  {% if might_be %}
    {% set values = cells.split('\uffff') %}
    {% set value = values | reject('eq', '\ufffe') | first %}
    {% do understudy.refuse(understudy.row_place(table, values.index(value)) ~ ': ' ~ value ~ ' could be text or ' ~ might_be
      ~ ", and nothing gives the type of '" ~ table.names[index] ~ "'. Say which with types={'" ~ table.names[index] ~ "': ...}.") %}
  {% endif %}
  {{ return(dialect.text) }}
{% endmacro %}

{# The type that `dbt seed` guesses, which is not ours: to it, 007 is a number. #}
{% macro loader_type(cells) %}
  {% set dialect = understudy.dialect() %}
  {% set date = ' *[0-9]{4}-[0-9]{2}-[0-9]{2}' %}
  {% for type, pattern in [
    (dialect.integer, ' *[-+]?[0-9]{1,9}(?:\\.0*)? *'),
    ('bigint', ' *[-+]?[0-9]{1,18}(?:\\.0*)? *'),
    (dialect.double, ' *[-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:e[-+]?[0-9]+)? *'),
    ('date', date ~ ' *'),
    (dialect.timestamp, date ~ '(?: [0-9]{2}:[0-9]{2}:[0-9]{2}|t[0-9][-+:.0-9z]*) *'),
    ('boolean', ' *(?:true|false) *'),
  ] %}
    {% if understudy.all_cells_match(cells | lower, pattern) %}
      {{ return(type) }}
    {% endif %}
  {% endfor %}
  {{ return(dialect.text) }}
{% endmacro %}
