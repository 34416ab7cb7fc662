{# The Jinja context of a node, built inside the test's own. #}

{% macro bind_frame(frame) %}
  {% set node, overrides = frame.node, frame.stage.overrides %}
  {% set layers = understudy.macro_layers() %}
  {% set values = {'ref': understudy.stand_in_ref, 'source': understudy.stand_in_source} %}
  {% if overrides.vars or node.package_name != model.package_name %}
    {% do values.update({'var': understudy.stand_in_var}) %}
  {% endif %}
  {% if overrides.env_vars %}
    {% do values.update({'env_var': understudy.stand_in_env_var}) %}
  {% endif %}
  {% if 'get_columns_in_relation' not in overrides.macros %}
    {% do values.update({'get_columns_in_relation': understudy.stand_in_get_columns}) %}
  {% endif %}
  {% if overrides.now %}
    {% do values.update({'run_started_at': understudy.frozen_instant(overrides.now)}) %}
  {% endif %}

  {% if node.package_name != model.package_name and node.package_name in context %}
    {% do understudy.bind(context[node.package_name]) if layers is none
      else layers.insert(0, understudy.manifest().get_macros_by_package()[node.package_name]) %}
  {% endif %}
  {% if node.resource_type != 'sql' %}
    {% set real = understudy.manifest().nodes[node.unique_id] %}
    {% do values.update({
      'this': understudy.node_relation(node), 'database': node.database, 'schema': node.schema,
      'model': real.to_dict(omit_none=true),
    }) %}
    {% if frame.batch %}
      {# dbt-snowflake's strategy reads the batch from the config. #}
      {% do values.model.update({'batch': frame.batch, 'config': dict(values.model.config,
        __dbt_internal_microbatch_event_time_start=frame.batch.event_time_start, __dbt_internal_microbatch_event_time_end=frame.batch.event_time_end)}) %}
    {% endif %}
    {# Before dbt 1.12 a macro cannot be rewritten, and one that calls `config()` needs the real one. #}
    {% if layers is not none or frame.get('strategy') or 'config.' in node.raw_code %}
      {% do values.update({'config': understudy.stand_in_config(real)}) %}
    {% endif %}
  {% endif %}
  {% do understudy.replace_macros(understudy.rewritten_macros(overrides) + overrides.replaced) if layers is not none
    else understudy.check_no_rewrite_needed(node, overrides, 'config' in values) %}

  {% set run_flags = understudy.stand_in_flags(frame) %}
  {% do understudy.bind(dict(values,
    builtins=dict(builtins, ref=values.ref, source=values.source),
    adapter=understudy.stand_in_adapter(node),
    flags=run_flags,
    invocation_args_dict=dict(invocation_args_dict, which=run_flags.WHICH),
  )) %}
  {% do understudy.bind(overrides.constants) %}
{% endmacro %}

{# `ref` and `source` give the real relation, so that its name and schema are right wherever a model
   prints them. `linked` then points the SQL at the stand-in. #}
{% macro stand_in_ref() %}
  {% set frame = understudy.current_frame() %}
  {{ return(understudy.named_relation(frame, understudy.find_ref(
    varargs[-1], varargs[0] if varargs | length > 1 else none, kwargs.get('version') or kwargs.get('v'), frame.node))) }}
{% endmacro %}

{% macro stand_in_source(source_name, table_name) %}
  {% set frame = understudy.current_frame() %}
  {{ return(understudy.named_relation(frame, understudy.find_source(source_name, table_name, frame.node))) }}
{% endmacro %}

{% macro named_relation(frame, node) %}
  {% if node.unique_id not in frame.named %}
    {% set relation = understudy.node_relation(node) %}
    {% set taken = frame.named.values() | map('string') | map('lower') | list %}
    {% if relation | string | lower in taken + [this | string | lower] %}
      {# Two nodes that share one table have a mock each. #}
      {% set relation = relation.incorporate(path={'identifier': relation.identifier ~ '_' ~ taken | length}) %}
    {% endif %}
    {% do frame.named.update({node.unique_id: relation}) %}
  {% endif %}
  {% set relation = understudy.step_name(node.unique_id) if frame.get('names_only') else frame.named[node.unique_id] %}
  {{ return(understudy.in_batch(relation, node, frame.batch) if frame.batch else relation) }}
{% endmacro %}

{# The attributes of `owner` that any macro, or this node, asks for. Jinja cannot list an object's own. #}
{% macro members_used(owner, node) %}
  {% set known, pattern = understudy.memo().setdefault('members', {}), owner ~ '\\.(\\w+)' %}
  {% if owner not in known %}
    {% set code = understudy.manifest().macros.values() | map(attribute='macro_sql') | join %}
    {% do known.update({owner: modules.re.findall(pattern, code) | unique(case_sensitive=true) | list}) %}
  {% endif %}
  {{ return(known[owner] + modules.re.findall(pattern, node.raw_code)) }}
{% endmacro %}
