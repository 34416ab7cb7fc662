{% macro unit_test() %}{% endmacro %}
