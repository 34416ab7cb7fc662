{# Columns that a mock left NULL and a model uses: [(mock, [name])]. #}
{% macro left_out_but_mentioned(stage, query, code=none) %}
  {% set code = understudy.stage_queries(stage, query) | map(attribute='code') | join('\n') if code is none else code %}
  {% set code = modules.re.sub('(?i)\\bas\\s+\\w+|(?<![\\w."`])(end|order|group|case|when|desc|limit|left|right)(?![\\w"`])', ' ', code) %}
  {% set found = [] %}
  {% for mock in stage.mocks.values() %}
    {% set names = understudy.mentioned(mock.left_out, code) %}
    {% do found.append((mock.label, names)) if names %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# Those of them that a filter or a join tests, directly or by an alias. They drop every row, so
   finding none proves nothing. #}
{% macro blind_filters(stage, query) %}
  {% if not understudy.left_out_but_mentioned(stage, query) %}
    {{ return([]) }}
  {% endif %}
  {% set re = modules.re %}
  {% set code = understudy.stage_queries(stage, query) | map(attribute='code') | join(')\n') %}
  {% set parts = re.split('(?is)\\bselect\\b(.*?)\\bfrom\\b', code) %}
  {% set tested = [re.sub('(?is)\\b(?:group|order)\\s+by\\b[^()]*?(?=\\b(?:having|qualify|union|limit)\\b|[()]|$)', ' ', parts[::2] | join(' ) '))] %}
  {% for select_list in parts[1::2] | reverse %}
    {% for item in understudy.split_list(select_list) %}
      {% for expression, alias in re.findall('(?is)^(.*)\\sas\\s+["`]?(\\w+)["`]?$', item) if understudy.mentioned([alias], tested | join(' ')) %}
        {% do tested.append(expression) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {{ return(understudy.left_out_but_mentioned(stage, query, tested | join(' '))) }}
{% endmacro %}

{# Those of them that may explain a failure: any, if no row or a NULL came back; else those tested. #}
{% macro likely_causes(stage, query, rows, expected_count) %}
  {% set given = [] %}
  {% for row in rows if row[0] == 'a_minus_b' %}
    {% do given.extend(row | list) %}
  {% endfor %}
  {% set nothing_came_back = not given and rows | map('list') | map('last') | map('int') | sum == expected_count %}
  {% if nothing_came_back or none in given %}
    {{ return(understudy.left_out_but_mentioned(stage, query)) }}
  {% endif %}
  {{ return(understudy.blind_filters(stage, query)) }}
{% endmacro %}

{# What to tell the user if the warehouse rejects the subject while a mock's columns are in doubt. #}
{% macro unknown_columns_advice(stage) %}
  {% set doubtful = [] %}
  {% for mock in stage.mocks.values() if not mock.closed or mock.columns | rejectattr('type') | list %}
    {% do doubtful.append(mock.label) %}
  {% endfor %}
  {{ return(doubtful and understudy.case_title(stage.case) ~ '\nNothing built or declared gives all the columns and types of ' ~ doubtful | join(', ')
    ~ ". If the database's error is about one of them, add it with types={'column': 'type'}.") }}
{% endmacro %}
