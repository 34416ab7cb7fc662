{# SQL: an identifier, whatever characters it holds. #}
{% macro quoted(name) %}
  {% set quote = understudy.dialect().quote %}
  {{ return(quote ~ name | replace(quote, quote ~ quote) ~ quote) }}
{% endmacro %}

{# SQL: a string literal. #}
{% macro literal(text) %}
  {{ return("'" ~ understudy.escaped(text) ~ "'") }}
{% endmacro %}

{# The inside of a string literal. #}
{% macro escaped(text) %}
  {% if understudy.dialect().backslash_escapes %}
    {{ return(text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r')) }}
  {% endif %}
  {{ return(text | replace("'", "''")) }}
{% endmacro %}

{# The items of a comma-separated list. Commas inside brackets or quotes do not count. #}
{% macro split_list(text) %}
  {% set items = [[]] %}
  {% set nesting = namespace(depth=0) %}
  {% for token in modules.re.findall('"[^"]*"|`[^`]*`|\'[^\']*\'|[^"`\'()\\[\\]{},]+|[\\s\\S]', text) %}
    {% set nesting.depth = nesting.depth + (1 if token in '([{' else -1 if token in ')]}' else 0) %}
    {% do items.append([]) if token == ',' and nesting.depth == 0 else items[-1].append(token) %}
  {% endfor %}
  {{ return(items | map('join') | map('trim') | list) }}
{% endmacro %}
