{#
  A node's own code as a query. A frame is the node being rendered:
    stage, node, incremental (whether `this` exists), batch (of a microbatch model)
    named     by node id, the relation that `ref` or `source` gave it
    live      true once it has asked the warehouse, after which its SQL cannot be shared
#}
{% macro new_frame(stage, node, incremental=false, batch=none) %}
  {{ return({'stage': stage, 'node': node, 'incremental': incremental, 'batch': batch, 'named': {}, 'live': false}) }}
{% endmacro %}

{% macro rendered(stage, node, incremental=false, batch=none) %}
  {% set known = understudy.memo().setdefault('rendered', {}) %}
  {% set key = node.unique_id ~ incremental ~ stage.overrides.key %}
  {% set query = known[key] if key in known and not batch else none %}
  {% if not query %}
    {% set frame = understudy.new_frame(stage, node, incremental, batch) %}
    {% set query = understudy.linked(frame, understudy.rendered_on_v2(frame) if understudy.on_v2()
      else understudy.within(frame, understudy.render_code, [frame])) %}
    {% do known.update({key: query}) if not frame.live and not batch %}
  {% endif %}
  {% do stage.named.update(query.named) %}
  {% if node.config.get('sql_header') %}
    {% do understudy.run_header(stage, node) %}
  {% endif %}
  {{ return(query) }}
{% endmacro %}

{% macro render_code(frame) %}
  {% set sql = render(understudy.rewritten(frame.node.raw_code, frame.stage.overrides)) %}
  {{ return(understudy.incremental_select(sql) if frame.incremental else sql) }}
{% endmacro %}

{# Calls `action` while `ref`, `this`, `config` and the rest are those of the frame's node. #}
{% macro within(frame, action, arguments) %}
  {% set state = understudy.test_state() %}
  {% set outer, saved = state.get('frame'), understudy.save_context() %}
  {% do understudy.restore_context(state.own_context) if outer else state.update({'own_context': saved}) %}
  {% do understudy.bind_frame(frame) %}
  {% do state.update({'frame': frame}) %}
  {% set result = action(*arguments) %}
  {% do state.update({'frame': outer}) %}
  {% do understudy.restore_context(saved) %}
  {{ return(result) }}
{% endmacro %}

{% macro current_frame() %}
  {{ return(understudy.test_state().frame) }}
{% endmacro %}
