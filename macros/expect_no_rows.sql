{% macro expect_no_rows() %}
  {{ return(understudy.declare('expectations', {'macro': 'expect_no_rows'}, caller() if caller and execute else none, varargs, kwargs)) }}
{% endmacro %}
