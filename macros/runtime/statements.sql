{# Statements go straight to the adapter: a project may override `run_query`, and so may a case. #}

{% macro run_sql(sql) %}
  {% do understudy.send(sql, false) %}
{% endmacro %}

{% macro fetch_rows(sql) %}
  {% if understudy.dialect().has_cursor %}
    {# dbt would first guess an agate type for every column, which takes longer than a small query. #}
    {{ return(understudy.run_on_cursor(sql).fetchall()) }}
  {% endif %}
  {{ return(understudy.send(sql, true)[1].rows) }}
{% endmacro %}

{% macro check_statement_size(size, limit, unit) %}
  {% if size > limit %}
    {% do understudy.refuse('A statement would have ' ~ size ~ ' ' ~ unit ~ ', and this warehouse takes at most ' ~ limit
      ~ '. Give the mocks and the expectation fewer rows or columns, or mock a model nearer to the subject.') %}
  {% endif %}
{% endmacro %}

{# `dbt test` creates no schema, and a scratch table may need the target's. #}
{% macro ensure_target_schema() %}
  {% set real, memo = understudy.real_adapter(), understudy.memo() %}
  {% set schema = api.Relation.create(database=target.database, schema=target.schema) %}
  {% if 'has_target_schema' not in memo and not real.check_schema_exists(target.database, target.schema) %}
    {% do understudy.default__send('create schema if not exists ' ~ schema, false, none) %}
  {% endif %}
  {% do memo.update({'has_target_schema': true}) %}
{% endmacro %}

{# dbt offers no rollback, and keeps its own record of an open transaction, which a commit clears. #}
{% macro roll_back() %}
  {% do understudy.real_adapter().execute('rollback; begin', auto_begin=true) %}
  {% do understudy.real_adapter().commit() %}
{% endmacro %}
