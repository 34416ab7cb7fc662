{#
  A table: rows as a test gives them, before they have types.
    origin   where they stand, for messages
    names    the header
    size     how many rows
    columns  one string a column, so that a single regular expression checks all its cells:
             each cell followed by U+FFFF, with U+FFFE for NULL
    forms    for each column 'bare', 'string' (a Jinja string) or 'quoted' (literal text)
    types    by column, the types that a fixture or a query records

  The markers are Unicode noncharacters, which exist for such private use.
#}

{# The table that a mock or an expectation gives. `known` are the names that its header may hold. #}
{% macro given_table(call, label, known) %}
  {% if call.get('block') is not none %}
    {{ return(understudy.text_table(call.block, label, known, false)) }}
  {% elif call.get('fixture') is not none %}
    {{ return(understudy.fixture_table(understudy.find_fixture(call.fixture), known)) }}
  {% elif call.get('sql') is not none %}
    {{ return(understudy.query_table(call.sql, understudy.describe(call.sql), label)) }}
  {% endif %}
  {{ return(understudy.dict_table(call.get('rows') or [], label)) }}
{% endmacro %}

{% macro dict_table(rows, origin) %}
  {% set rows, header = rows | list, {} %}
  {% do understudy.check_size(origin, rows | length, 0) %}
  {% for row in rows %}
    {% do header.update(row) %}
  {% endfor %}
  {% set table = {'origin': origin, 'names': header | map('string') | list, 'size': rows | length, 'columns': [], 'forms': [], 'types': {}} %}
  {% for name in header %}
    {% set values = [] %}
    {% for row in rows %}
      {% do values.append(row[name] if name in row else none) %}
    {% endfor %}
    {% if values | select('undefined') | list %}
      {% do understudy.refuse(origin ~ ", column '" ~ name ~ "': a value is a name that Jinja does not know. Write none for NULL, and put text in quotes.") %}
    {% endif %}
    {% do table.columns.append(understudy.column_text(values, origin)) %}
    {% do table.forms.append('string' if values | select('string') | list else 'bare') %}
  {% endfor %}
  {% do understudy.check_size(origin, 0, table.columns | map('length') | sum) %}
  {{ return(table) }}
{% endmacro %}

{# The rows of a query, fetched as cells. #}
{% macro query_table(sql, columns, origin) %}
  {% set rows = understudy.fetch_cells(sql, columns, origin) %}
  {% set table = {'origin': origin, 'names': columns | map(attribute='name') | list, 'size': rows | length, 'columns': [], 'forms': ['quoted'] * columns | length, 'types': {}} %}
  {% for column in columns %}
    {% do table.columns.append(understudy.column_text(rows | map(attribute=loop.index0) | list, origin)) %}
    {% do table.types.update({column.name: column.type}) %}
  {% endfor %}
  {{ return(table) }}
{% endmacro %}

{% macro fetch_cells(sql, columns, origin) %}
  {% set cells = [] %}
  {% for column in columns %}
    {% do cells.append(understudy.as_cell(understudy.quoted(column.name), understudy.column_type(column.type)) ~ ' as c' ~ loop.index) %}
  {% endfor %}
  {% set rows = understudy.fetch_rows(understudy.selected_from(sql, cells | join(', ')) ~ ' limit ' ~ (understudy.limits().rows + 1)) %}
  {% do understudy.check_size(origin, rows | length, 0) %}
  {{ return(rows | map('list') | list) }}
{% endmacro %}

{% macro column_text(values, origin) %}
  {% set text %}{% for value in values %}{{
    '\ufffe' if value is none
    else value | string | lower if value is boolean
    else tojson(value) if value is not string and value is iterable
    else value }}{{ '\uffff' }}{% endfor %}{% endset %}
  {% if text.count('\uffff') != values | length or text.count('\ufffe') != values | select('none') | list | length or '\u0000' in text %}
    {% do understudy.refuse_characters(origin) %}
  {% endif %}
  {{ return(text) }}
{% endmacro %}

{% macro refuse_characters(origin) %}
  {% do understudy.refuse(origin ~ ' holds a NUL or a Unicode noncharacter, which is not text. Save it as UTF-8, or give the value with sql=.') %}
{% endmacro %}

{% macro check_size(origin, rows, characters) %}
  {% set limits = understudy.limits() %}
  {% if rows > limits.rows or characters > limits.characters %}
    {% do understudy.refuse(origin ~ ' has more than ' ~ (limits.rows ~ ' rows' if rows > limits.rows else limits.characters ~ ' characters')
      ~ ', the limit for one table. Use fewer rows, or test with the unit-test target, which loads seeds of any size.') %}
  {% endif %}
{% endmacro %}

{# Where the row at `index` stands: a line of a file or block, or a place in a list. #}
{% macro row_place(table, index) %}
  {% if 'records' not in table %}
    {{ return(table.origin ~ ', row ' ~ (index + 1)) }}
  {% endif %}
  {% set at = namespace(line=table.header_line + 1, row=0) %}
  {% for record in table.records.split('\ufdd1') %}
    {% if record and at.row == index %}
      {% break %}
    {% endif %}
    {% set at.line, at.row = at.line + 1 + record.count('\n'), at.row + (1 if record else 0) %}
  {% endfor %}
  {{ return(table.origin ~ ', line ' ~ at.line) }}
{% endmacro %}

{# For each name of the header, the one of `names` that it means, or none. Case matters only to choose. #}
{% macro matched_names(table, names) %}
  {% set by_lower = dict(zip(names | map('lower'), names)) %}
  {% set matched, seen = [], {} %}
  {% for name in table.names %}
    {% set match = name if name in names else by_lower.get(name | lower) %}
    {% if (match or name | lower) in seen %}
      {% do understudy.refuse(table.origin ~ " has the column '" ~ name ~ "' twice. Remove or rename one.") %}
    {% endif %}
    {% do seen.update({match or name | lower: true}) %}
    {% do matched.append(match) %}
  {% endfor %}
  {{ return(matched) }}
{% endmacro %}
