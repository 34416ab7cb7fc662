{#
  {code, strings}: SQL without its comments, and with each string literal replaced by U+FDD2, its
  place in `strings`, and U+FDD2 again. A pattern run on `code` can then touch neither.
#}
{% macro lexed(sql) %}
  {% set dialect = understudy.dialect() %}
  {% set identifier = dialect.quote ~ '[^' ~ dialect.quote ~ ']*' ~ dialect.quote %}
  {% set block = '/\\*(?:[^*/]|\\*(?!/)|/(?!\\*)|/\\*[\\s\\S]*?\\*/)*+\\*/|' if dialect.nested_comments else '' %}
  {% set parts = modules.re.split('(' ~ identifier ~ '|' ~ dialect.string_pattern ~ '|'
    ~ block ~ '/\\*[\\s\\S]*?\\*/|(?:' ~ dialect.line_comment ~ ')[^\n]*)', sql) %}
  {% set strings = [] %}
  {% set code %}{% for part in parts %}{%
    if loop.index0 is even or part[0] == dialect.quote %}{{ part }}{%
    elif part[0] in '-/#' %} {%
    else %}{{ '\ufdd2' ~ strings | length ~ '\ufdd2' }}{% do strings.append(part) %}{%
    endif %}{% endfor %}{% endset %}
  {{ return({'code': code, 'strings': strings}) }}
{% endmacro %}

{# The SQL of lexed code. #}
{% macro unlexed(code, strings) %}
  {% set sql %}{% for part in code.split('\ufdd2') %}{{ part if loop.index0 is even else strings[part | int] }}{% endfor %}{% endset %}
  {{ return(sql) }}
{% endmacro %}
