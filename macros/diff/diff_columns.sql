{# What `understudy diff` asks the engine about columns, in as few calls as it can. #}

{# A relation's columns, as [{name, quoted, type}]. #}
{% macro diff_columns(relation) %}
  {% set columns = [] %}
  {% for column in understudy.describe('select * from ' ~ relation) %}
    {% do columns.append(dict(column, quoted=understudy.quoted(column.name))) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# For each type's name: its kind, and the SQL forms of a `value` of that type. #}
{% macro diff_types(names, value, precision) %}
  {% set types = {} %}
  {% for name in names %}
    {% set type = understudy.column_type(name) %}
    {% do types.update({name: {
      'name': name,
      'kind': type.kind,
      'digits': type.digits,
      'single': type.single,
      'text': understudy.as_text(value, type),
      'rounded': understudy.as_text(value, type, precision),
      'raw': understudy.diff_raw(value, type) if type.kind in ('json', 'nested') else none,
    }}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}
