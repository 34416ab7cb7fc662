{# Regular expressions that mean the same to Python and to dbt v2, whose `fullmatch` and `findall` differ. #}

{# The groups of the first match, with '' for one that took no part; [] if there is no match. #}
{% macro groups(pattern, text) %}
  {% set found = modules.re.search(pattern, text) %}
  {{ return(found.groups() | map('default', '', true) | list if found else []) }}
{% endmacro %}

{% macro is_all(pattern, text) %}
  {{ return(true if modules.re.search('^(?:' ~ pattern ~ ')$', text) else false) }}
{% endmacro %}
