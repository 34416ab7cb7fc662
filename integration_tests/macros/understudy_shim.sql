{% macro ref() %}{{ return(understudy.shim('ref', varargs, kwargs)) }}{% endmacro %}
{% macro source() %}{{ return(understudy.shim('source', varargs, kwargs)) }}{% endmacro %}
