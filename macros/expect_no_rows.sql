{% macro expect_no_rows() %}
  {{ return(understudy.declare('expectations', {'macro': 'expect_no_rows'}, caller, varargs, kwargs)) }}
{% endmacro %}
