{# `var`, `env_var`, `config` and `flags`, as the node being rendered should see them. #}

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

{# A model renders as in `dbt run`: some skip their queries under any other command. #}
{% macro stand_in_flags(frame) %}
  {% set values = {} %}
  {% for name in understudy.members_used('flags', frame.node) if builtins.flags[name] is defined %}
    {% do values.update({name: builtins.flags[name]}) %}
  {% endfor %}
  {{ return(dict(values, WHICH=builtins.flags.WHICH if frame.stage.overrides.native else 'run', FULL_REFRESH=false)) }}
{% endmacro %}
