{#
  Calls `action` with `arguments`. Returns [its result], or [] if it raised an error.

  Jinja has no `try`. But its `is sequence` test asks for a length and answers false on any error,
  and the length of `loop` runs the loop's `if` on the items still to come. dbt v2 has no such way,
  so there an error stays an error.
#}
{% macro attempt(action, arguments) %}
  {% if understudy.on_v2() %}
    {{ return([action(*arguments)]) }}
  {% endif %}
  {% set state = understudy.test_state() %}
  {% set frame, saved, outcome = state.get('frame'), understudy.save_context(), [] %}
  {% set was_attempting = state.get('attempting') %}
  {% do state.update({'attempting': true}) %}
  {% for step in ['start', 'act'] if step == 'start' or outcome.append(action(*arguments)) %}
    {% do loop is sequence %}
    {% break %}
  {% endfor %}
  {% do state.update({'attempting': was_attempting}) %}
  {% if not outcome %}
    {% do state.update({'frame': frame}) %}
    {% do understudy.restore_context(saved) %}
    {% do understudy.recover() %}
  {% endif %}
  {{ return(outcome) }}
{% endmacro %}
