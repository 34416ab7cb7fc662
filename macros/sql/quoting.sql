{# SQL: an identifier, whatever characters it holds. #}
{% macro quoted(name) %}
  {% set quote = understudy.dialect().quote %}
  {{ return(quote ~ name | replace(quote, quote ~ quote) ~ quote) }}
{% endmacro %}

{# The name that the warehouse gives to an identifier written without quotes. #}
{% macro folded(name) %}
  {% set case = understudy.dialect().folds_to %}
  {{ return(name | lower if case == 'lower' else name | upper if case == 'upper' else name) }}
{% endmacro %}

{# The name that an identifier in SQL text stands for. #}
{% macro identifier_name(written) %}
  {{ return(written[1:-1] | replace(written[0] * 2, written[0]) if written[0] in '"`' else understudy.folded(written)) }}
{% endmacro %}

{# SQL: a string literal. #}
{% macro literal(text) %}
  {{ return("'" ~ understudy.escaped(text) ~ "'") }}
{% endmacro %}

{# The inside of a string literal. #}
{% macro escaped(text) %}
  {% set dialect = understudy.dialect() %}
  {% if dialect.backslash_escapes %}
    {% set text = text | replace('\\', dialect.escaped_backslash) | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r') %}
    {# Spark would fill in ${name}, even inside a string. #}
    {{ return(text | replace('${', '$\\{') if dialect.substitutes_variables else text) }}
  {% endif %}
  {{ return(text | replace("'", "''")) }}
{% endmacro %}
