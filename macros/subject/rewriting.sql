{#
  A Jinja value can be called or have attributes, but a macro cannot make one that does both. So
  code that uses `config`, `var` or `datetime` in the second way is pointed at another name.
#}
{% macro rewritten(code, overrides) %}
  {% set code = modules.re.sub('(\\{\\{-?\\s*|\\bdo\\s+|=\\s*|\\breturn\\(\\s*)config\\s*\\(', '\\1builtins.config(', code) %}
  {% set code = code | replace('var.has_var(', 'understudy.stand_in_has_var(')
    | replace('dbt.get_columns_in_relation(', 'adapter.get_columns_in_relation(') %}
  {% if overrides.now %}
    {{ return(modules.re.sub('\\bmodules\\.datetime\\.(date(?:time)?)\\.(now|utcnow|today)\\(', 'understudy.frozen_\\1_\\2(', code)) }}
  {% endif %}
  {{ return(code) }}
{% endmacro %}

{# The project's macros that `rewritten` changes. #}
{% macro rewritten_macros(overrides) %}
  {% set memo, key = understudy.memo(), 'rewritten_macros_' ~ (overrides.now is none) %}
  {% if key not in memo %}
    {% set changed = [] %}
    {% for each in understudy.manifest().macros.values() if each.package_name != 'understudy' and not each.name.startswith('test_')
      and modules.re.search('\\bconfig\\s*\\(|has_var|dbt.get_columns|modules.datetime', each.macro_sql) %}
      {% set code = understudy.rewritten(each.macro_sql, overrides) %}
      {% do changed.append(understudy.macro_with_code(each, code)) if code != each.macro_sql %}
    {% endfor %}
    {% do memo.update({key: changed}) %}
  {% endif %}
  {{ return(memo[key]) }}
{% endmacro %}

{# Puts macro definitions in place of those with their ids, under each name that reaches them. #}
{% macro replace_macros(definitions) %}
  {% set layer = {} %}
  {% for definition in definitions %}
    {% for owner in (definition.package_name, 'dbt') if owner in context
      and ((context[owner].get(definition.name) or {}).macro or {}).unique_id == definition.unique_id %}
      {% do layer.setdefault(owner, dict(context[owner].maps[0])).update({definition.name: definition}) %}
    {% endfor %}
    {% if ((context.get(definition.name) or {}).macro or {}).unique_id == definition.unique_id %}
      {% do layer.update({definition.name: definition}) %}
    {% endif %}
  {% endfor %}
  {% do understudy.macro_layers().insert(0, layer) if layer %}
{% endmacro %}

{# Before dbt 1.12 a macro's code cannot be replaced. #}
{% macro check_no_rewrite_needed(node, overrides, has_own_config) %}
  {% set reached = (node.depends_on.get('macros') or []) | list %}
  {% for id in reached %}
    {% set called = understudy.manifest().macros[id] %}
    {% do reached.extend(called.depends_on.macros | reject('in', reached) | list) %}
    {% set code = understudy.rewritten(called.macro_sql, overrides) if called.package_name != 'understudy' else '' %}
    {% if 'understudy.frozen_' in code or has_own_config and 'builtins.config(' in code %}
      {% do understudy.refuse("'" ~ node.name ~ "' calls " ~ called.name ~ ", which reads Python's clock or calls config(). That needs dbt-core 1.12, and this is " ~ dbt_version ~ '.') %}
    {% endif %}
  {% endfor %}
{% endmacro %}
