{#
  A mock as one typed select with all the columns of its node:
    sql, empty  the select, with its rows and without
    columns     [{name, type}]
    left_out    the columns that are NULL because the mock did not give them
    closed      whether the node is known to have no other columns
#}
{% macro typed_mock(stage, call, label, known) %}
  {% set call, known = understudy.as_dbt_reads_it(call, known) if stage.case.get('native') else (call, known) %}
  {% set known_names = known.columns | map(attribute='name') | list %}
  {% if call.get('sql') is not none %}
    {% set described = understudy.describe(call.sql) %}
    {% set table = {'origin': label, 'names': described | map(attribute='name') | list, 'types': {}, 'size': 1} %}
  {% else %}
    {% set table = understudy.given_table(call, label, known_names + (call.get('types') or {}) | list) %}
  {% endif %}
  {% set columns = understudy.mock_columns(stage, table, label, known, call.get('types') or {}) %}
  {% if not columns %}
    {% do understudy.refuse('Nothing gives the columns of ' ~ label ~ ': it has no rows, and is neither built nor described.'
      ~ " Name the columns that the model reads with types={'column': 'type', ...}.") %}
  {% endif %}

  {% if described is defined %}
    {% set sql = understudy.query_mock_select(call.sql, described, columns, label) %}
  {% else %}
    {% for column in columns if column.at is not none %}
      {% do column.update({'type': understudy.inferred_type(table, column.at)}) if not column.type %}
      {% do column.update({'cells': understudy.held_cells(table, column.at, column.type)}) if column.type %}
    {% endfor %}
    {% set sql = understudy.typed_select(columns, table.size) %}
  {% endif %}
  {{ return({
    'label': label, 'sql': sql, 'empty': understudy.typed_select(columns, 0), 'columns': columns, 'closed': known.closed,
    'left_out': columns | selectattr('at', 'none') | map(attribute='name') | list if table.size else [],
  }) }}
{% endmacro %}

{# [{name, type, at}] in the node's order, `at` being the place in the table's header or none. #}
{% macro mock_columns(stage, table, label, known, types) %}
  {% set columns = {} %}
  {% for column in known.columns %}
    {% do columns.update({column.name: {'name': column.name, 'type': column.type, 'at': none, 'cells': none}}) %}
  {% endfor %}
  {% for names, given in [(table.names, none), (table.types | list, table.types), (types | list, types)] if names %}
    {% set matched = understudy.matched_names({'origin': table.origin, 'names': names}, columns | list) %}
    {% for name in names %}
      {% set match = matched[loop.index0] %}
      {% if match is none and known.closed %}
        {% if given is sameas table.types %}
          {% continue %}
        {% endif %}
        {% do understudy.refuse(("The types of " ~ label if given else table.origin) ~ " names the column '" ~ name ~ "', which "
          ~ known.owner ~ ' does not have. ' ~ understudy.suggestion(name, columns)) %}
      {% elif match is none %}
        {% set match = understudy.column_spelling(stage, name) %}
        {% do columns.update({match: {'name': match, 'type': none, 'at': none, 'cells': none}}) %}
      {% endif %}
      {% do columns[match].update({'type': given[name]} if given else {'at': loop.index0}) %}
    {% endfor %}
  {% endfor %}
  {{ return(columns.values() | list) }}
{% endmacro %}

{# A name that only the mock gives is spelt as the project quotes it, or else as if it were unquoted. #}
{% macro column_spelling(stage, name) %}
  {% set plain = understudy.folded(name) %}
  {% if plain == name or not modules.re.fullmatch('\\w+', name) %}
    {{ return(name) }}
  {% endif %}
  {% set quoted = '["`\']' ~ name ~ '["`\']' %}
  {% for reader in [stage.subject] + understudy.ancestors(stage.subject).values() | list if reader.get('raw_code') %}
    {% if modules.re.search(quoted, reader.raw_code) and not modules.re.search('(?i)(?<![\\w"`\'])' ~ name ~ '(?![\\w"`\'])', reader.raw_code) %}
      {{ return(name) }}
    {% endif %}
  {% endfor %}
  {{ return(plain) }}
{% endmacro %}

{# A column's cells, or a refusal if its type would round or cut one. #}
{% macro held_cells(table, index, type_name) %}
  {% set fit = understudy.fitted(table, index, understudy.column_type(type_name)) %}
  {% for cell in (fit.unfit or fit.get('damaged') or [])[:1] %}
    {% do understudy.refuse_cell(table, index, fit.cells, cell, 'does not fit the type ' ~ type_name ~ '. Change the value, or the type with types=.') %}
  {% endfor %}
  {{ return(fit.cells) }}
{% endmacro %}

{# A query's columns are cast to the node's types, once it is sure that no value changes by that. #}
{% macro query_mock_select(sql, described, columns, label) %}
  {% set items, recast = [], [] %}
  {% for column in columns %}
    {% set own = described[column.at] if column.at is not none else none %}
    {% set value = understudy.quoted(own.name) if own else 'null' %}
    {% do column.update({'type': own.type}) if own and not column.type %}
    {% if column.type and not (own and own.type | lower == column.type | lower) %}
      {% set value = 'cast(' ~ value ~ ' as ' ~ understudy.column_type(column.type).name ~ ')' %}
      {% do recast.append(dict(own, wanted=column.type)) if own %}
    {% endif %}
    {% do items.append(value ~ ' as ' ~ understudy.quoted(column.name)) %}
  {% endfor %}
  {% if recast %}
    {% set table = understudy.query_table(sql, recast, label) %}
    {% for column in recast %}
      {% do understudy.held_cells(table, loop.index0, column.wanted) %}
    {% endfor %}
  {% endif %}
  {{ return('  select ' ~ items | join(', ') ~ '\n  from (\n' ~ sql ~ '\n  ) understudy_rows') }}
{% endmacro %}

{# In dbt's own unit tests a query is Jinja and stands as it is, and text may outgrow its column. #}
{% macro as_dbt_reads_it(call, known) %}
  {% if call.get('sql') is not none %}
    {{ return((dict(call, sql=render(call.sql)), {'columns': [], 'closed': false})) }}
  {% endif %}
  {% set columns = [] %}
  {% for column in known.columns %}
    {% do columns.append(dict(column, type=understudy.dialect().text) if column.type and understudy.column_type(column.type).length else column) %}
  {% endfor %}
  {{ return((call, dict(known, columns=columns))) }}
{% endmacro %}
