{#
  What is known of a node's columns, learnt once an invocation:
    columns  [{name, type or none}]
    closed   true if the node has no others, so that any other name is a mistake
    owner    the node, for messages
  `typed` names the columns whose types the caller has, and so need not ask the warehouse for.
#}
{% macro node_columns(node, overrides, typed=[]) %}
  {% set known = understudy.memo().setdefault('node_columns', {}) %}
  {% set key = node.unique_id ~ overrides.key %}
  {% set key = key if key in known or not typed else key ~ typed %}
  {% if key not in known %}
    {% set found = {'columns': understudy.seed_table(node).columns, 'closed': true} if node.resource_type == 'seed' and not understudy.on_v2()
      else understudy.columns_from_code(understudy.new_stage(overrides, true), node, typed) %}
    {% do known.update({node.unique_id ~ overrides.key if not found.get('untyped') else key: understudy.columns_of(node, found)}) %}
  {% endif %}
  {{ return(known.get(node.unique_id ~ overrides.key) or known[key]) }}
{% endmacro %}

{% macro columns_of(node, found) %}
  {{ return(dict(found, owner="'" ~ node.name ~ "'", names=found.columns | map(attribute='name') | list)) }}
{% endmacro %}

{# The subject's own columns, as its first run on the case's mocks would make them. #}
{% macro own_columns(stage) %}
  {% set probe = dict(understudy.new_stage(stage.overrides, true), mocks=dict(stage.mocks), walk_up=true) %}
  {{ return(understudy.columns_of(stage.subject, understudy.columns_from_code(probe, stage.subject, []))) }}
{% endmacro %}

{#
  A built table may be older than the code, so the code comes first: described by the warehouse if
  its inputs can be had, or else read as text. What is declared or built fills in the rest.
#}
{% macro columns_from_code(probe, node, typed) %}
  {% set query = (understudy.probed(probe, understudy.full_run, [node]) + [none])[0] if understudy.can_run(node) else none %}
  {% if not query %}
    {{ return(understudy.recorded_columns(node)) }}
  {% endif %}
  {% set listed = understudy.select_list_columns(query.code, {}) if node.resource_type != 'snapshot' else none %}
  {% set untyped = (listed or []) | rejectattr('type') | map(attribute='name') | map('lower') | list %}
  {% if listed and not probe.get('reads_rows') and not untyped | reject('in', typed | map('lower') | list) | list
    and not (node.config.get('contract') or {}).get('enforced') %}
    {{ return({'columns': listed, 'closed': true, 'untyped': untyped}) }}
  {% endif %}

  {# If the code names every column itself, built parents will do. A star needs their code too. #}
  {% for walk_up in [false, true] if walk_up or listed and not probe.get('walk_up') and not understudy.on_v2() %}
    {% do probe.update({'walk_up': walk_up, 'models': {}, 'stuck': false}) %}
    {% for columns in understudy.probed(probe, understudy.probe_columns, [node, query]) if columns %}
      {% set columns = understudy.with_lengths(columns, (listed or []) + understudy.declared_columns(node)) %}
      {% set open = probe.get('reads_rows') or probe.get('partial') and not listed or 'pivot' in query.code | lower %}
      {{ return({'columns': understudy.merged_columns(columns, understudy.recorded_columns(node).columns) if open else columns, 'closed': not open}) }}
    {% endfor %}
  {% endfor %}

  {% set recorded = understudy.recorded_columns(node) %}
  {% set listed = listed or understudy.listed_through_inputs(probe, query) %}
  {% if listed and not probe.get('reads_rows') %}
    {{ return({'columns': understudy.merged_columns(listed, recorded.columns)[:listed | length], 'closed': true}) }}
  {% endif %}
  {{ return(dict(recorded, closed=false)) }}
{% endmacro %}
