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
      'model': dict(real.to_dict(omit_none=true), **({'batch': frame.batch} if frame.batch else {})),
    }) %}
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
  {% set relation = frame.named[node.unique_id] %}
  {{ return(understudy.in_batch(relation, node, frame.batch) if frame.batch else relation) }}
{% endmacro %}

{# A model renders as in `dbt run`: some skip their queries under any other command. #}
{% macro stand_in_flags(frame) %}
  {% set values = {} %}
  {% for name in understudy.members_used('flags', frame.node) if builtins.flags[name] is defined %}
    {% do values.update({name: builtins.flags[name]}) %}
  {% endfor %}
  {{ return(dict(values, WHICH=builtins.flags.WHICH if frame.stage.overrides.native else 'run', FULL_REFRESH=false)) }}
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

{# The vars of the frame's node, from the weakest to the strongest as in dbt, then the case's own. #}
{% macro frame_vars() %}
  {% set frame = understudy.current_frame() %}
  {% if 'vars' not in frame %}
    {% set scope, merged = namespace(package_name=frame.node.package_name), {} %}
    {% for owner in [understudy.project(scope.package_name), understudy.project()] %}
      {% do merged.update(owner.vars.vars_for(scope, target.type)) %}
    {% endfor %}
    {% do merged.update(understudy.project().cli_vars) %}
    {% do merged.update(frame.stage.overrides.vars) %}
    {% do frame.update({'vars': merged}) %}
  {% endif %}
  {{ return(frame.vars) }}
{% endmacro %}

{% macro stand_in_var(var_name, default) %}
  {% set values = understudy.frame_vars() %}
  {% if var_name in values %}
    {{ return(render(values[var_name]) if values[var_name] is string else values[var_name]) }}
  {% elif default is undefined %}
    {% do understudy.refuse("Required var '" ~ var_name ~ "' is not set. Set it in the project, or with vars= in the case.") %}
  {% endif %}
  {{ return(default) }}
{% endmacro %}

{% macro stand_in_has_var(var_name) %}
  {{ return(var_name in understudy.frame_vars()) }}
{% endmacro %}

{% macro stand_in_env_var(var, default=none) %}
  {% set values = understudy.current_frame().stage.overrides.env_vars %}
  {{ return(values[var] | string if var in values else builtins.env_var(var, default)) }}
{% endmacro %}

{% macro stand_in_config(real) %}
  {{ return(namespace(
    model=real, get=understudy.stand_in_config_get, require=understudy.stand_in_config_require,
    meta_get=understudy.stand_in_meta_get, meta_require=understudy.stand_in_meta_require, set=builtins.config.set,
    persist_relation_docs=builtins.config.persist_relation_docs, persist_column_docs=builtins.config.persist_column_docs,
  )) }}
{% endmacro %}

{% macro stand_in_config_get(name, default=none, validator=none) %}
  {% set batch = understudy.current_frame().batch %}
  {{ return(batch[name[26:]] if batch and name.startswith('__dbt_internal_microbatch_') else config.model.config.get(name, default)) }}
{% endmacro %}

{% macro stand_in_meta_get(name, default=none, validator=none) %}
  {{ return(config.model.config.meta.get(name, default)) }}
{% endmacro %}

{% macro stand_in_config_require(name, validator=none) %}
  {{ return(understudy.required_setting(name, config.model.config.get(name, missing))) }}
{% endmacro %}

{% macro stand_in_meta_require(name, validator=none) %}
  {{ return(understudy.required_setting(name, config.model.config.meta.get(name, missing))) }}
{% endmacro %}

{% macro required_setting(name, value) %}
  {% do understudy.refuse(model.unique_id ~ " does not define the required config '" ~ name ~ "'.") if value is undefined %}
  {{ return(value) }}
{% endmacro %}
