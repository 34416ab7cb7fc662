{% macro mock_source(source_name=none, table_name=none, rows=none, fixture=none, sql=none, types=none) %}
  {{ return(understudy.declare('mocks', {
    'macro': 'mock_source', 'source_name': source_name, 'table_name': table_name,
    'rows': rows, 'fixture': fixture, 'sql': sql, 'types': types,
  }, caller() if caller and execute else none, varargs, kwargs)) }}
{% endmacro %}
