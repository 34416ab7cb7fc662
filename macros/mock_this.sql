{% macro mock_this(rows=none, fixture=none, sql=none, types=none) %}
  {{ return(understudy.declare('mocks', {
    'macro': 'mock_this', 'rows': rows, 'fixture': fixture, 'sql': sql, 'types': types,
  }, caller() if caller and execute else none, varargs, kwargs)) }}
{% endmacro %}
