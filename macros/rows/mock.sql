{#
  A mock as one typed select with all the columns of its node:
    sql, empty  the select, with its rows and without
    columns     [{name, type}]
    left_out    the columns that are NULL because the mock did not give them
    closed      whether the node is known to have no other columns
#}
{% macro typed_mock(stage, call, label, known) %}
  {% set call, known = understudy.as_dbt_reads_it(call, known) if stage.case.get('native') else (call, known) %}
  {% set types = call.get('types') or {} %}
  {% if call.get('sql') is not none %}
    {% set described = understudy.describe(call.sql) %}
    {% set table = {'origin': label, 'names': described | map(attribute='name') | list, 'types': {}} %}
    {% set columns = understudy.mock_columns(stage, table, label, known, types) %}
    {% set sql = understudy.query_mock_select(call.sql, described, columns, label) %}
    {{ return(dict(understudy.mock_layout(columns), label=label, closed=known.closed, sql=sql)) }}
  {% endif %}

  {# Most mocks of a node have the same header, and so share all but their cells. #}
  {% set table = understudy.given_table(call, label, known.names + types | list) %}
  {% set layouts = known.setdefault('layouts', {}) %}
  {% set key = (table.names, table.types, types, known.closed or stage.subject.unique_id) | string %}
  {% if key not in layouts %}
    {% do layouts.update({key: understudy.mock_layout(understudy.mock_columns(stage, table, label, known, types))}) %}
  {% endif %}
  {% set layout = understudy.with_inferred_types(layouts[key], table) if layouts[key].untyped else layouts[key] %}

  {% do understudy.check_guessed_types(table, layout.given) if 'guessed' in table %}
  {% set cells = [] %}
  {% for at, type in layout.given %}
    {% set needs_look = type.misfit and modules.re.search(type.misfit, table.columns[at]) or type.is_opaque or table.get('delimiter') == ';' %}
    {% do cells.append(understudy.held_cells(table, at, type) if needs_look else table.columns[at]) %}
  {% endfor %}
  {{ return(dict(layout, label=label, closed=known.closed, left_out=layout.left_out if table.size else [],
    sql=understudy.with_rows(layout.select, cells, table.size) if table.size else layout.empty)) }}
{% endmacro %}

{% macro mock_layout(columns) %}
  {% set given, shape = [], [] %}
  {% for column in columns %}
    {% set has_cells = column.at is not none and column.type %}
    {% do given.append((column.at, understudy.column_type(column.type))) if has_cells %}
    {% do shape.append(dict(column, cells=has_cells)) %}
  {% endfor %}
  {{ return({
    'columns': columns, 'given': given, 'select': understudy.select_list(shape), 'empty': understudy.typed_select(columns, 0),
    'left_out': columns | selectattr('at', 'none') | map(attribute='name') | list,
    'untyped': columns | rejectattr('type') | rejectattr('at', 'none') | list,
  }) }}
{% endmacro %}

{% macro with_inferred_types(layout, table) %}
  {% set columns = [] %}
  {% for column in layout.columns %}
    {% do columns.append(dict(column, type=understudy.inferred_type(table, column.at)) if column in layout.untyped else column) %}
  {% endfor %}
  {{ return(understudy.mock_layout(columns)) }}
{% endmacro %}

{# [{name, type, at}] in the node's order, `at` being the place in the table's header or none. #}
{% macro mock_columns(stage, table, label, known, types) %}
  {% set columns = {} %}
  {% for column in known.columns %}
    {% do columns.update({column.name: {'name': column.name, 'type': column.type, 'at': none}}) %}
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
        {% do columns.update({match: {'name': match, 'type': none, 'at': none}}) %}
      {% endif %}
      {% do columns[match].update({'type': given[name]} if given else {'at': loop.index0}) %}
    {% endfor %}
  {% endfor %}
  {% if not columns %}
    {% do understudy.refuse('Nothing gives the columns of ' ~ label ~ ': it has no rows, and is neither built nor described.'
      ~ " Name the columns that the model reads with types={'column': 'type', ...}.") %}
  {% endif %}
  {{ return(columns.values() | list) }}
{% endmacro %}

{# A name that only the mock gives is spelt as the project quotes it, or else as if it were unquoted. #}
{% macro column_spelling(stage, name) %}
  {% set plain = understudy.folded(name) %}
  {% if plain == name or not understudy.is_all('\\w+', name) %}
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
{% macro held_cells(table, index, type) %}
  {% set fit = understudy.fitted(table, index, type) %}
  {% for cell in (fit.unfit or fit.get('damaged') or [])[:1] %}
    {% do understudy.refuse_cell(table, index, fit.cells, cell, 'does not fit the type ' ~ type.name ~ '. Change the value, or the type with types=.') %}
  {% endfor %}
  {{ return(fit.cells) }}
{% endmacro %}

{# In dbt's own unit tests a query is Jinja and stands as it is, and text may outgrow its column. #}
{% macro as_dbt_reads_it(call, known) %}
  {% if call.get('sql') is not none %}
    {{ return((dict(call, sql=render(call.sql)), {'columns': [], 'names': [], 'closed': false})) }}
  {% endif %}
  {% if 'widened' not in known %}
    {% set columns = [] %}
    {% for column in known.columns %}
      {% do columns.append(dict(column, type=understudy.dialect().text) if column.type and understudy.column_type(column.type).length else column) %}
    {% endfor %}
    {% do known.update({'widened': dict(known, columns=columns, layouts={})}) %}
  {% endif %}
  {{ return((call, known.widened)) }}
{% endmacro %}
