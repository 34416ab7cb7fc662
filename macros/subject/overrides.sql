{# A case's `now`, `vars`, `env_vars` and `macros`. #}

{# {now, vars, env_vars, macros, replaced (macro definitions), constants (other names), key} #}
{% macro checked_overrides(case) %}
  {% set overrides = {'now': none, 'vars': case.get('vars') or {}, 'env_vars': case.get('env_vars') or {},
    'macros': case.get('macros') or {}, 'replaced': [], 'constants': {}, 'native': case.get('native')} %}
  {% if case.get('now') is not none %}
    {% set now = understudy.plain_moment(case.now | string, {'kind': 'timestamptz'}, none) %}
    {% if not now or not understudy.attempt(understudy.frozen_instant, [now]) %}
      {% do understudy.refuse("now='" ~ case.now ~ "' is not a moment. Write it as '2024-03-31 12:00:00'.") %}
    {% endif %}
    {% do overrides.update({'now': now}) %}
  {% endif %}
  {% for name in overrides.macros %}
    {% do understudy.add_macro_override(overrides, name | string, case) %}
  {% endfor %}
  {% do overrides.update({'key': [overrides.now, overrides.vars, overrides.env_vars, overrides.macros, overrides.native] | string}) %}
  {{ return(overrides) }}
{% endmacro %}

{% macro add_macro_override(overrides, name, case) %}
  {% if understudy.macro_layers() is none %}
    {% do understudy.refuse_on_v2('override a macro') if understudy.on_v2() else understudy.refuse('macros= needs dbt-core 1.12, and this is ' ~ dbt_version ~ '.') %}
  {% endif %}
  {% set parts = name.split('.') %}
  {% set owner = parts[0] if parts | length > 1 else none %}
  {% set subject = understudy.case_subject(case) %}
  {% set found = (context.get(owner) or {}).get(parts[-1]) if owner
    else (context.get(subject.package_name) or {}).get(name) or context.get(name) %}
  {% if found and found.macro is defined %}
    {% do overrides.replaced.append(understudy.macro_with_code(found.macro,
      '{% macro ' ~ found.macro.name ~ '() %}{{ return(understudy.current_frame().stage.overrides.macros[' ~ tojson(name)
      ~ ']) }}{{ varargs, kwargs, caller }}{% endmacro %}')) %}
  {% elif name in builtins and builtins[name] is not callable %}
    {% do overrides.constants.update({name: overrides.macros[name]}) %}
  {% elif not case.get('native') %}
    {% set names = [] %}
    {% for each in understudy.manifest().macros.values() | rejectattr('package_name', 'eq', 'understudy') %}
      {% do names.append(each.name if each.package_name == project_name else each.package_name ~ '.' ~ each.name) %}
    {% endfor %}
    {% do understudy.refuse("macros= overrides '" ~ name ~ "', but there is no such macro. " ~ understudy.suggestion(name, names)) %}
  {% endif %}
{% endmacro %}
