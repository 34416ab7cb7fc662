{#
  What a case leaves in the compiled test, which dbt then runs: no row if it passed, and at least one
  if it failed, even should the subject give other rows a second time. Every case of a file has the
  same columns, and they are what `--store-failures` keeps.
#}

{% macro comment(text) %}
  {{ return('-- ' ~ modules.re.split('[\r\n]+', text) | join('\n-- ') ~ '\n') }}
{% endmacro %}

{% macro result_select(title, difference, copies, row) %}
  {% set text = understudy.dialect().text %}
  {{ return('select\n  cast(' ~ understudy.literal(title) ~ ' as ' ~ text ~ ') as test_case,\n  cast(' ~ difference ~ ' as ' ~ text
    ~ ') as difference,\n  cast(' ~ copies ~ ' as bigint) as copies,\n  cast(' ~ row ~ ' as ' ~ text ~ ') as row_values\nfrom (select 1 as one) understudy_case') }}
{% endmacro %}

{% macro passed_sql(verdict) %}
  {{ return(understudy.result_select(verdict.title, 'null', 'null', 'null') ~ ' where 1 = 0 -- passed') }}
{% endmacro %}

{% macro not_run_sql(case) %}
  {{ return(understudy.result_select(understudy.case_title(case), "'not run: dbt test runs it'", 'null', 'null')) }}
{% endmacro %}

{% macro failed_sql(verdict, stage, comparison, rows) %}
  {% set names = understudy.positional_names(verdict.compared | length) %}
  {% set script = '' %}
  {% if stage.get('opened') or comparison.startswith('with recursive') %}
    {# Its scratch tables are gone by now, or it cannot be a subquery, so the rows stand here as they were found. #}
    {% set script = understudy.comment('The statements that found these rows:\n' ~ (stage.script + [comparison]) | map('trim', ' \n;') | join(';\n') ~ ';') %}
    {% set columns = [] %}
    {% for name in ['which_diff'] + names + ['copies'] %}
      {% do columns.append({'name': understudy.folded(name), 'type': understudy.dialect().text,
        'cells': understudy.column_text(rows | map(attribute=loop.index0) | list, 'The subject')}) %}
    {% endfor %}
    {% set comparison = understudy.typed_select(columns, rows | length) %}
  {% endif %}

  {% set labelled = [] %}
  {% for name in verdict.compared %}
    {% do labelled.append(understudy.literal((', ' if not loop.first else '') ~ name ~ '=')
      ~ " || coalesce('\"' || " ~ names[loop.index0] ~ " || '\"', 'NULL')") %}
  {% endfor %}
  {{ return(script ~ understudy.result_select(
    verdict.title,
    "case which_diff when 'a_minus_b' then 'actual' when 'b_minus_a' then 'expected' else 'failed: see the report' end",
    'copies',
    'case when which_diff is not null then ' ~ labelled | join('\n    || ') ~ ' end',
  ) ~ '\nleft join (\n' ~ comparison ~ '\n) understudy_found on 1 = 1') }}
{% endmacro %}
