{% macro mock_ref(name=none, rows=none, fixture=none, sql=none, types=none, version=none, package=none) %}
  {{ return(understudy.declare('mocks', {
    'macro': 'mock_ref', 'name': name, 'rows': rows, 'fixture': fixture, 'sql': sql,
    'types': types, 'version': version, 'package': package,
  }, caller() if caller and execute else none, varargs, kwargs)) }}
{% endmacro %}
