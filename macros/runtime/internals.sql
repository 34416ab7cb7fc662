{#
  All that the macros take from dbt beyond its documented Jinja context. dbt v2 offers none of it,
  so each use sits behind `on_v2`. `test_internals.py` says when one of these moves.

  The resolver behind `metric` holds the manifest and the project. So does the one behind `ref`,
  but a case replaces that.
#}

{% macro on_v2() %}
  {{ return(dbt_version[0] != '1') }}
{% endmacro %}

{# A dict that all threads share for one invocation, from parsing on. #}
{% macro memo() %}
  {% if understudy_memo is defined %}
    {{ return(understudy_memo) }}
  {% elif understudy.on_v2() %}
    {{ return(graph.setdefault('understudy', {}) if execute else {}) }}
  {% endif %}
  {# `graph` is saved for partial parsing and replaced after it. This package's own vars are neither. #}
  {{ return(context.setdefault('understudy_memo', builtins.metric.config.dependencies['understudy'].vars.vars)) }}
{% endmacro %}

{# A dict that lasts while one test file renders. #}
{% macro test_state() %}
  {% if understudy_state is defined %}
    {{ return(understudy_state) }}
  {% elif understudy.on_v2() %}
    {{ return(understudy.memo().setdefault(model.unique_id, {})) }}
  {% endif %}
  {{ return(context.setdefault('understudy_state', {})) }}
{% endmacro %}

{% macro manifest() %}
  {{ return(builtins.metric.manifest) }}
{% endmacro %}

{# The root project, or an installed package: its `project_root`, `seed_paths`, `vars` and so on. #}
{% macro project(name=none) %}
  {% set root = builtins.metric.config %}
  {{ return(root if name in (none, root.project_name) else root.dependencies[name]) }}
{% endmacro %}

{# The adapter, also while a subject renders and `adapter` is a stand-in. #}
{% macro real_adapter() %}
  {{ return(adapter if understudy.on_v2() else builtins.adapter) }}
{% endmacro %}

{# Runs a statement and returns the driver's cursor, which knows more of a type than dbt passes on. #}
{% macro run_on_cursor(sql) %}
  {{ return(builtins.adapter.add_query(sql, auto_begin=false)[1]) }}
{% endmacro %}

{# A CSV file as an agate table of text. `nulls` are the cells that mean NULL. #}
{% macro read_csv(path, nulls, options) %}
  {% do store_result('understudy_agate', none) %}
  {% set agate = load_result('understudy_agate').table %}
  {% set text = agate.from_object([{'column': 'some text'}]).column_types[0] %}
  {% do text.null_values.clear() %}
  {% do text.null_values.extend(nulls) %}
  {% set options = dict(options, encoding='utf-8-sig', field_size_limit=2147483647) %}
  {% set width = agate.from_csv(path, **dict(options, row_limit=1)).columns | length if options.header else 1 %}
  {{ return(agate.from_csv(path, column_types=[text] * width, **options)) }}
{% endmacro %}

{# Gives names new values for every template and macro of this node, until `restore_context`. #}
{% macro bind(values) %}
  {% do context.update(values) %}
{% endmacro %}

{# Since dbt 1.12, macros are found through a list of dicts. One put in front replaces macros. #}
{% macro macro_layers() %}
  {{ return(none if understudy.on_v2() or context.maps is undefined else context.maps[1].maps) }}
{% endmacro %}

{# A copy of a macro's definition with other code, to put in a layer. #}
{% macro macro_with_code(definition, code) %}
  {{ return(definition.from_dict(dict(definition.to_dict(), macro_sql=code))) }}
{% endmacro %}

{# What `restore_context` needs to undo every later `bind` and layer. #}
{% macro save_context() %}
  {% set layers = understudy.macro_layers() %}
  {{ return({'names': dict(context if layers is none else context.maps[0]), 'layers': layers and layers | list}) }}
{% endmacro %}

{% macro restore_context(saved) %}
  {% set names = context if saved.layers is none else context.maps[0] %}
  {% for name in names | reject('in', saved.names) | list %}
    {% do names.pop(name) %}
  {% endfor %}
  {% do names.update(saved.names) %}
  {% if saved.layers is not none %}
    {% set layers = context.maps[1].maps %}
    {% do layers.clear() %}
    {% do layers.extend(saved.layers) %}
  {% endif %}
{% endmacro %}

{#
  Since dbt 1.12 each macro call looks its names up through a dozen layers. This puts the commonest
  in the first, and swaps the macros that always give the same for a cycler of that one value.
#}
{% macro hasten_lookups() %}
  {% if understudy.maps is defined %}
    {% set macros = dict(understudy) %}
    {% for name in ('memo', 'test_state', 'on_v2', 'dialect', 'node_index', 'real_adapter') %}
      {% do macros.update({name: cycler(macros[name]()).next}) %}
    {% endfor %}
    {% do macros.update({'literal_rows': adapter.dispatch('literal_rows', 'understudy')}) %}
    {% do context.update({'understudy': macros, 'return': return, 'modules': modules, 'builtins': builtins,
      'dict': dict, 'namespace': namespace, 'range': range, 'zip': zip}) %}
  {% endif %}
{% endmacro %}
