{#
  Numbers, dates and booleans as people and spreadsheets write them. A spelling with one reading is
  rewritten; one with two is refused. Only cells that the plain spelling does not match come here.
#}

{# {cell: its plain spelling} for those of `odd` that have one. #}
{% macro respelt(table, index, type, odd) %}
  {% set spellings = {} %}
  {% set cells = table.columns[index] %}
  {% if type.kind in ('integer', 'decimal', 'float') %}
    {% set point = understudy.decimal_mark(cells) %}
  {% else %}
    {% set order = understudy.date_order(cells) %}
  {% endif %}
  {% for written in odd %}
    {% set cell = written | trim %}
    {% if type.kind == 'boolean' %}
      {% set plain = 'true' if cell | lower in ('true', 't', 'yes', 'y', '1') else 'false' if cell | lower in ('false', 'f', 'no', 'n', '0') else none %}
    {% elif type.kind in ('integer', 'decimal', 'float') %}
      {% set plain = understudy.plain_number(cell, point) %}
      {% if plain is false %}
        {% do understudy.refuse_cell(table, index, cells, written,
          'has a comma that could mark decimals or thousands. Write a decimal point, and no separator for thousands.') %}
      {% endif %}
    {% elif type.kind != 'text' %}
      {% set plain = understudy.plain_moment(cell, type, order) %}
      {% if plain is false %}
        {% do understudy.refuse_cell(table, index, cells, written, 'could have the day or the month first. Write dates as 2024-03-31.') %}
      {% endif %}
    {% endif %}
    {% do spellings.update({written: plain}) if plain %}
  {% endfor %}
  {{ return(spellings) }}
{% endmacro %}

{# ',' or '.' if the column's cells prove one mark for decimals; 'both'; or none. #}
{% macro decimal_mark(cells) %}
  {% set marks = [] %}
  {% for mark, other in [(',', '\\.'), ('\\.', ',')] %}
    {% if modules.re.search(mark ~ '(?:[0-9]{1,2}|[0-9]{4,})\uffff|(?:[0-9]{4}|(?<![0-9])0|' ~ other ~ '[0-9]{3})' ~ mark ~ '[0-9]+\uffff|'
      ~ other ~ '[0-9]{3}' ~ other, cells) %}
      {% do marks.append(mark[-1]) %}
    {% endif %}
  {% endfor %}
  {{ return('both' if marks | length > 1 else (marks + [none])[0]) }}
{% endmacro %}

{# In a table with decimal commas, 1.234 may be a thousand and more. #}
{% macro check_decimal_points(table, index) %}
  {% set dotted = modules.re.findall('(?<![^\uffff])(-?[1-9][0-9]{0,2}\\.[0-9]{3})\uffff', table.columns[index]) %}
  {% if dotted and modules.re.search('(?<![^\uffff])-?[0-9.]+,[0-9]+\uffff', table.columns | join) %}
    {% do understudy.refuse_cell(table, index, table.columns[index], dotted[0],
      'has a point that could mark decimals or thousands, in a table with decimal commas. Write no separator for thousands.') %}
  {% endif %}
{% endmacro %}

{# The number in plain digits; none if it is no number, false if it has two readings. #}
{% macro plain_number(cell, point) %}
  {% set re = modules.re %}
  {% set text = cell | lower | replace('\u2212', '-') %}
  {% set special = {'nan': 'NaN', 'inf': 'Infinity', 'infinity': 'Infinity', '-inf': '-Infinity', '-infinity': '-Infinity'} %}
  {% if text.lstrip('+') in special %}
    {{ return(special[text.lstrip('+')]) }}
  {% elif ',' in text and point not in (',', '.') %}
    {{ return(false if understudy.is_all('[-+]?[0-9][0-9.,]*', text) else none) }}
  {% endif %}
  {% set mark, group = (',', '.') if point == ',' and (',' in text or text.count('.') > 1) else ('\\.', ',') %}
  {% set parts = understudy.groups('^([-+]?)(0?|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[' ~ group ~ " '\u2019\u00a0\u202f][0-9]{3})+)(?:"
    ~ mark ~ '([0-9]*))?(?:e([-+]?[0-9]{1,3}))?$', text) %}
  {% if not parts or not (parts[1] or parts[2]) %}
    {{ return(none) }}
  {% endif %}

  {% set sign, whole, fraction, exponent = parts %}
  {% set whole, shift = re.sub('[^0-9]', '', whole), exponent | int %}
  {% set digits = '0' * (shift | abs) ~ whole ~ fraction ~ '0' * (shift | abs) %}
  {% set cut = (shift | abs) + whole | length + shift %}
  {% set number = ((digits[:cut].lstrip('0') or '0') ~ '.' ~ digits[cut:].rstrip('0')).rstrip('.') %}
  {{ return('-' ~ number if sign == '-' and number != '0' else number) }}
{% endmacro %}

{# 'day' or 'month' if the column's dates prove which comes first. #}
{% macro date_order(cells) %}
  {% set big = '(?:1[3-9]|[23][0-9])' %}
  {% set day = modules.re.search('(?<![^\uffff])' ~ big ~ '[-/.][0-9]{1,2}[-/.][0-9]{4}', cells) %}
  {% set month = modules.re.search('(?<![^\uffff])[0-9]{1,2}[-/.]' ~ big ~ '[-/.][0-9]{4}', cells) %}
  {{ return('day' if day and not month else 'month' if month and not day else none) }}
{% endmacro %}

{# The date or time in ISO form; none if it is neither, false if it has two readings. #}
{% macro plain_moment(cell, type, order) %}
  {% set re = modules.re %}
  {% set parts = understudy.groups('^(.*?)(?:(?:^|,? +|t)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(\\.[0-9]+)?)? ?([ap]m)? ?(z|utc|[-+][0-9:]+)?)?$', cell | lower) %}
  {% if not parts %}
    {{ return(none) }}
  {% endif %}
  {% set day, hour, minute, second, fraction, half, zone = parts %}
  {% set hour = hour | int % 12 + (12 if half == 'pm' else 0) if half else hour | int %}
  {% set time = '%02d:%s:%s' | format(hour, minute or '00', second or '00') ~ fraction.rstrip('0').rstrip('.') %}
  {% set zone = '+00:00' if understudy.is_all('z|utc|[-+][0:]+', zone) else re.sub('^([-+][0-9]{2})([0-9]{2})$', '\\1:\\2', re.sub('^([-+])([0-9])(?![0-9])', '\\g<1>0\\2', zone)) %}
  {% if type.kind != 'timestamptz' and zone == '+00:00' %}
    {% set zone = '' %}
  {% endif %}
  {% if type.kind == 'time' %}
    {{ return(none if day or not minute else time ~ zone) }}
  {% elif day in ('infinity', '-infinity') %}
    {{ return(day) }}
  {% endif %}
  {% set date = understudy.plain_date(day, order) %}
  {{ return(date and (date if type.kind == 'date' and time ~ zone == '00:00:00' else date ~ ' ' ~ time ~ zone)) }}
{% endmacro %}

{% macro plain_date(text, order) %}
  {% set months = ['january', 'february', 'march', 'april', 'may', 'june', 'july', 'august', 'september', 'october', 'november', 'december'] %}
  {% set parts = modules.re.split('[-/., ]+', modules.re.sub('^([12][0-9]{3})([01][0-9])([0-3][0-9])$', '\\1-\\2-\\3', text)) %}
  {% set numbers, named = [], [] %}
  {% for part in parts %}
    {% do numbers.append(part) if understudy.is_all('[0-9]{1,4}', part) %}
    {% for month in months if part | length >= 3 and month.startswith(part) %}
      {% do named.append(months.index(month) + 1) %}
    {% endfor %}
  {% endfor %}
  {% set sizes = numbers | map('length') | list %}
  {% set numbers = numbers | map('int') | list %}
  {% if parts | length != 3 or (numbers + named) | length != 3 or named | length > 1 or 4 not in (sizes[0], sizes[-1]) %}
    {{ return(none) }}
  {% elif named %}
    {% set ymd = [numbers[0], named[0], numbers[1]] if sizes[0] == 4 else [numbers[1], named[0], numbers[0]] %}
  {% elif sizes[0] == 4 %}
    {% set ymd = numbers %}
  {% elif order or numbers[0] == numbers[1] %}
    {% set ymd = [numbers[2], numbers[1], numbers[0]] if order == 'day' else [numbers[2], numbers[0], numbers[1]] %}
  {% else %}
    {{ return(false) }}
  {% endif %}
  {{ return('%04d-%02d-%02d' | format(ymd[0], ymd[1], ymd[2])) }}
{% endmacro %}
