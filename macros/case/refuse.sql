{# Stops this test with an error that names the case. #}
{% macro refuse(message) %}
  {% set case = understudy.test_state().get('case') %}
  {% set message = (understudy.case_title(case) ~ '\n' if case else '') ~ message %}
  {% do understudy.abandon_scratch() %}
  {% if understudy.on_v2() %}
    {% do exceptions.raise_compiler_error(message) %}
  {% endif %}
  {# dbt shows this one as a compilation error too, but without the trail of macros that led here. #}
  {% do exceptions.raise_dependency_error(message) %}
{% endmacro %}

{% macro case_title(case) %}
  {{ return([case.get('model'), case.get('description')] | select | join(': ') or 'sql') }}
{% endmacro %}

{# A sentence that offers the nearest of `names`, or lists them when none is near. #}
{% macro suggestion(wrong, names) %}
  {% set word = ' ' ~ wrong | string | lower ~ ' ' %}
  {% set pairs = modules.re.findall('(?s)(?=(..))', word[:200]) + word[1:200] | list %}
  {% set best = namespace(name=none, score=0.45) %}
  {% for name in names %}
    {% set other = ' ' ~ name | lower ~ ' ' %}
    {% set score = (pairs | select('in', other) | list | length) / (word | length + other | length) + (0.3 if word | trim in other else 0) %}
    {% if score > best.score %}
      {% set best.name, best.score = name, score %}
    {% endif %}
  {% endfor %}
  {% if best.name is not none %}
    {{ return("Did you mean '" ~ best.name ~ "'?") }}
  {% endif %}
  {% set names = names | list %}
  {{ return('Choose from: ' ~ names[:20] | join(', ') ~ (', ...' if names | length > 20 else '.') if names else 'There is none.') }}
{% endmacro %}
