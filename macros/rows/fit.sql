{# Whether a type holds a cell as it is. A warehouse's cast would round or cut without a word. #}

{# Finds the cells that `type` does not hold whole, in the spelling that every warehouse reads; or none. #}
{% macro misfit_pattern(type) %}
  {% set fraction = '(?:\\.[0-9]+)?' if type.scale is none else '(?:\\.[0-9]{1,' ~ type.scale ~ '}0*)?' if type.scale else '' %}
  {% set date = '[0-9]{4}-[0-9]{2}-[0-9]{2}' %}
  {% set time = '[0-9]{2}:[0-9]{2}:[0-9]{2}' ~ fraction %}
  {% set whole = '' if not type.digits else '|[1-9][0-9]{0,' ~ (type.digits - type.scale - 1) ~ '}' if type.digits > type.scale else none %}
  {% set fitting = {
    'integer': '0|-?[1-9][0-9]*',
    'decimal': '-?(?:0' ~ ('|[1-9][0-9]*' if whole == '' else whole or '') ~ ')' ~ fraction ~ ('|NaN|-?Infinity' if type.scale is none else ''),
    'float': '-?(?:0|[1-9][0-9]*)(?:\\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|NaN|-?Infinity',
    'boolean': 'true|false',
    'text': '[^\uffff]{0,' ~ type.length ~ '}' if type.length else none,
    'date': date ~ '|-?infinity',
    'time': time,
    'timestamp': date ~ '(?: ' ~ time ~ ')?|-?infinity',
    'timestamptz': date ~ '(?: ' ~ time ~ '(?:[-+][0-9]{2}(?::[0-9]{2}){0,2})?)?|-?infinity',
  }.get(type.kind) %}
  {{ return(fitting and '(?<![^\uffff])(?!(?:\ufffe|' ~ fitting ~ ')\uffff)([^\uffff]*)\uffff') }}
{% endmacro %}

{# {cells, unfit}: a column respelt for `type`, and the cells that it still cannot hold. #}
{% macro fitted(table, index, type) %}
  {% set cells = table.columns[index] %}
  {% set odd = modules.re.findall(type.misfit, cells) if type.misfit else [] %}
  {% if table.get('delimiter') == ';' and type.kind in ('decimal', 'float') %}
    {% do understudy.check_decimal_points(table, index) %}
  {% endif %}
  {% if type.is_opaque %}
    {{ return({'cells': cells, 'unfit': [], 'damaged': understudy.damaged_cells(cells, type)}) }}
  {% elif not odd %}
    {{ return({'cells': cells, 'unfit': []}) }}
  {% endif %}

  {% set spellings = understudy.respelt(table, index, type, odd | unique(case_sensitive=true) | list) %}
  {% set cells %}{% for cell in cells.split('\uffff')[:-1] %}{{ spellings[cell] if cell in spellings else cell }}{{ '\uffff' }}{% endfor %}{% endset %}
  {{ return({'cells': cells, 'unfit': modules.re.findall(type.misfit, cells)}) }}
{% endmacro %}

{# The nested values that would lose a part. Only the warehouse can parse them, so this asks it. #}
{% macro damaged_cells(cells, type) %}
  {% set condition = understudy.loses_part('c1', type) %}
  {% if not condition or not modules.re.search('(?<![^\uffff])\\s*[\\[{]', cells) %}
    {{ return([]) }}
  {% endif %}
  {% set rows = understudy.fetch_rows('select c1 from ' ~ understudy.cell_rows([cells]) ~ ' where ' ~ condition) %}
  {{ return(rows | map('first') | list) }}
{% endmacro %}

{% macro refuse_cell(table, index, cells, cell, problem) %}
  {% do understudy.refuse(understudy.row_place(table, cells.split('\uffff').index(cell))
    ~ ", column '" ~ table.names[index] ~ "': " ~ understudy.shown_cell(cell) ~ ' ' ~ problem) %}
{% endmacro %}
