{# Compares a query's rows with an expectation, and returns the verdict. #}
{% macro judge(stage, query, expectation) %}
  {% set actual = understudy.query_columns(stage, query) %}
  {% set table = understudy.given_table(expectation, 'expect_rows', actual | map(attribute='name') | list) %}
  {% set known, key = understudy.memo().setdefault('compared', {}), (actual, table.names, expectation.get('exclude_columns'), table.size > 0) | string %}
  {% if key not in known %}
    {% do known.update({key: understudy.compared_columns(actual, table, expectation)}) %}
  {% endif %}
  {% set columns = known[key] %}
  {% do understudy.check_guessed_types(table, zip(columns | map(attribute='at'), columns | map(attribute='facts'))) if 'guessed' in table %}
  {% set comparison = understudy.steps_sql(stage, query) ~ understudy.comparison_sql(columns, table, expectation.get('precision')) %}
  {% set rows = understudy.fetch_rows(comparison ~ '\nlimit 2000') %}
  {% set blind = understudy.blind_filters(stage, query) if not rows and not table.size and not stage.case.get('native') else [] %}

  {% set verdict = {
    'passed': not rows and not blind, 'title': understudy.case_title(stage.case), 'report': '', 'case': stage.case,
    'subject': stage.subject.unique_id, 'nodes': stage.named | list, 'queries': understudy.stage_queries(stage, query),
    'columns': actual | map(attribute='name') | list, 'compared': columns | map(attribute='name') | list,
    'expected_rows': table.size,
  } %}
  {% if verdict.passed %}
    {{ return(dict(verdict, sql=understudy.passed_sql(verdict))) }}
  {% endif %}
  {{ return(dict(verdict,
    report=understudy.failure_report(verdict, rows, blind or understudy.likely_causes(stage, query, rows, table.size)),
    sql=understudy.failed_sql(verdict, stage, comparison, rows),
  )) }}
{% endmacro %}

{# The subject's columns that the expectation covers, each with `at`, its place in the expected table. #}
{% macro compared_columns(actual, table, expectation) %}
  {% set names = actual | map(attribute='name') | list %}
  {% set by_name = dict(zip(names, actual)) %}
  {% if by_name | length < names | length %}
    {% do understudy.matched_names({'origin': 'The subject', 'names': names}, names) %}
  {% endif %}

  {% set chosen = {} %}
  {% for origin, given in [(table.origin, table.names), ('exclude_columns', (expectation.get('exclude_columns') or []) | list)] if given %}
    {% for name in understudy.matched_names({'origin': origin, 'names': given}, names) %}
      {% if name is none %}
        {% do understudy.refuse(origin ~ " names the column '" ~ given[loop.index0] ~ "', which the subject does not give. "
          ~ understudy.suggestion(given[loop.index0], names)) %}
      {% endif %}
      {% do chosen.pop(name, none) if origin == 'exclude_columns' else chosen.update({name: dict(by_name[name], at=loop.index0)}) %}
    {% endfor %}
  {% endfor %}
  {% if not chosen and table.size %}
    {% do understudy.refuse('expect_rows leaves no column to compare. Name at least one that exclude_columns does not.') %}
  {% endif %}
  {% set any_number = {'kind': 'decimal', 'digits': none, 'scale': none} %}
  {% set any_number = dict(any_number, misfit=understudy.misfit_pattern(any_number)) %}
  {% set columns = [] %}
  {% for column in chosen.values() | list or actual %}
    {% do columns.append(dict(column, facts=understudy.column_type(column.type), any_number=any_number)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# Every query that a case ran: the models between, and the subject. #}
{% macro stage_queries(stage, query) %}
  {{ return((stage.models.values() | list + stage.get('ran', []) + [query]) | selectattr('code') | list) }}
{% endmacro %}
