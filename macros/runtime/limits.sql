{# Input past one of these is refused. `docs/writing-tests.md` lists them. #}
{% macro limits() %}
  {{ return({'rows': 10000, 'characters': 8000000, 'chain': 200, 'batches': 500}) }}
{% endmacro %}
