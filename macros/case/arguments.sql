{# Refuses a case whose arguments are missing, of the wrong kind, or at odds with each other. #}
{% macro check_case(case) %}
  {% if (case.get('model') is none) == (case.get('sql') is none) %}
    {% do understudy.refuse("unit_test needs either a model's name or sql=, and not both. With sql=, write description= by name.") %}
  {% elif case.expectations | length != 1 %}
    {% do understudy.refuse('A case needs exactly one expect_rows or expect_no_rows, and this one has '
      ~ case.expectations | length ~ '. Is one written outside {{ }}, or does it need a unit_test of its own?') %}
  {% endif %}
  {% for call in [case] + case.mocks + case.expectations %}
    {% do understudy.check_call(call) %}
  {% endfor %}
{% endmacro %}

{% macro check_call(call) %}
  {% set macro_name = call.get('macro', 'unit_test') %}
  {% for name, value in call.items() if value is not none %}
    {% set wanted =
      'a value, and got a name that Jinja does not know. Put text in quotes' if value is undefined
      else (value is not string and 'a string') if name in ('model', 'description', 'package', 'group', 'cte', 'sql', 'name', 'source_name', 'table_name', 'fixture')
      else (value is not mapping and 'a dict') if name in ('vars', 'env_vars', 'macros')
      else ((value is not mapping or value.values() | reject('string') | list) and 'a dict from column to type') if name == 'types'
      else ((value is string or value is mapping or value is not iterable or value | reject('mapping') | list) and 'a list of dicts') if name == 'rows'
      else ((value is string or value is not iterable or value | reject('string') | list) and 'a list of column names') if name == 'exclude_columns'
      else ((value is not integer or not 0 <= value <= 20) and 'a whole number of decimal places, from 0 to 20') if name == 'precision'
      else (value is not boolean and 'true or false') if name == 'before_merge'
      else false %}
    {% if wanted %}
      {% do understudy.refuse(macro_name ~ "'s " ~ name ~ ' takes ' ~ wanted ~ '.') %}
    {% endif %}
  {% endfor %}

  {% set ways = [] %}
  {% for way in ('block', 'rows', 'fixture', 'sql') if call.get(way) is not none %}
    {% do ways.append('a call block' if way == 'block' else way ~ '=') %}
  {% endfor %}
  {% if macro_name == 'expect_no_rows' and ways %}
    {% do understudy.refuse('expect_no_rows takes no rows. Use expect_rows.') %}
  {% elif macro_name not in ('unit_test', 'expect_no_rows') and ways | length != 1 %}
    {% do understudy.refuse(macro_name ~ ' takes its rows from exactly one of a call block, rows=, fixture= or sql=, and got '
      ~ (ways | join(' and ') or 'none') ~ '.') %}
  {% endif %}
{% endmacro %}

{# Refuses the arguments that a macro has no parameter for. dbt v2 counts a call block among them. #}
{% macro check_arguments(macro_name, accepted, extra, named) %}
  {% for name in named if name != 'caller' %}
    {% do understudy.refuse(macro_name ~ (" got '" ~ name ~ "' twice." if name in accepted
      else " has no argument '" ~ name ~ "'. " ~ understudy.suggestion(name, accepted))) %}
  {% endfor %}
  {% if extra %}
    {% do understudy.refuse(macro_name ~ ' got too many arguments. It takes ' ~ (accepted | join(', ') or 'none') ~ '.') %}
  {% endif %}
{% endmacro %}
