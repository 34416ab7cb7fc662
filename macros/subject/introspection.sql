{# The `adapter` of a node while it renders. What it asks of an input, it asks of a scratch table. #}

{% macro stand_in_adapter(node) %}
  {% set real = understudy.real_adapter() %}
  {% set members = {} %}
  {% for name in understudy.members_used('adapter', node) if real[name] is defined %}
    {% do members.update({name: real[name] if name not in (
      'add_query', 'create_schema', 'drop_schema', 'drop_relation', 'rename_relation', 'truncate_relation', 'store_relation',
      'load_dataframe', 'upload_file', 'copy_table', 'update_columns', 'alter_table_add_columns', 'grant_access_to',
    ) else understudy.stand_in_write}) %}
  {% endfor %}
  {{ return(dict(members,
    execute=understudy.stand_in_execute,
    get_column_schema_from_query=understudy.stand_in_query_columns,
    get_relation=understudy.stand_in_get_relation,
    already_exists=understudy.stand_in_exists,
    get_columns_in_relation=understudy.stand_in_get_columns,
    get_missing_columns=understudy.stand_in_missing_columns,
    get_columns_in_table=understudy.stand_in_catalog,
    list_relations_without_caching=understudy.stand_in_catalog,
    expand_target_column_types=understudy.stand_in_write,
    commit=understudy.stand_in_commit,
  )) }}
{% endmacro %}

{% macro stand_in_execute(sql, auto_begin=false, fetch=false, limit=none) %}
  {% set frame = understudy.current_frame() %}
  {% do frame.stage.update({'reads_rows': true}) %}
  {{ return(understudy.send(understudy.scratch_statement(frame, sql), fetch, limit)) }}
{% endmacro %}

{% macro stand_in_query_columns(sql) %}
  {{ return(understudy.real_adapter().get_column_schema_from_query(understudy.scratch_statement(understudy.current_frame(), sql))) }}
{% endmacro %}

{% macro stand_in_get_relation(database, schema, identifier) %}
  {% set frame = understudy.current_frame() %}
  {% set id = understudy.node_at(frame, database, schema, identifier) %}
  {% if id is none %}
    {% do frame.update({'live': true}) %}
    {{ return(understudy.real_adapter().get_relation(database, schema, identifier)) }}
  {% elif id == frame.node.unique_id %}
    {{ return(understudy.node_relation(frame.node).incorporate(type='table') if frame.incremental else none) }}
  {% endif %}
  {% set node = understudy.graph_node(id) %}
  {{ return(understudy.named_relation(frame, node).incorporate(type='view' if node.config.get('materialized') == 'view' else 'table')) }}
{% endmacro %}

{% macro stand_in_exists(schema, name) %}
  {{ return(understudy.stand_in_get_relation(target.database, schema, name) is not none) }}
{% endmacro %}

{% macro stand_in_get_columns(relation) %}
  {% set frame = understudy.current_frame() %}
  {% set id = understudy.node_at(frame, relation.database, relation.schema, relation.identifier) %}
  {% do frame.update({'live': true}) %}
  {% if id == frame.node.unique_id and not frame.incremental %}
    {{ return([]) }}
  {% elif id not in (none, frame.node.unique_id) %}
    {% do understudy.named_relation(frame, understudy.graph_node(id)) %}
  {% endif %}
  {{ return(understudy.real_adapter().get_columns_in_relation(understudy.node_table(frame.stage, id) if id else relation)) }}
{% endmacro %}

{% macro stand_in_missing_columns(from_relation, to_relation) %}
  {% set present = understudy.stand_in_get_columns(to_relation) | map(attribute='name') | list %}
  {{ return(understudy.stand_in_get_columns(from_relation) | rejectattr('name', 'in', present) | list) }}
{% endmacro %}

{% macro stand_in_commit() %}{% endmacro %}

{% macro stand_in_catalog() %}
  {% do understudy.refuse_catalog(understudy.current_frame().node) if varargs or kwargs %}
{% endmacro %}

{% macro stand_in_write() %}
  {% do understudy.refuse_subject(understudy.current_frame().node, 'changes the warehouse through `adapter` while it renders') if varargs or kwargs %}
{% endmacro %}

{# The id of the node whose table this is: one that the frame knows, else one that is mocked, else any. #}
{% macro node_at(frame, database, schema, identifier) %}
  {% set candidates = frame.named.items() | list %}
  {% do candidates.append((frame.node.unique_id, understudy.node_relation(frame.node))) if frame.node.resource_type != 'sql' %}
  {% set path = [database, schema, identifier] | map('default', '', true) | map('lower') | map('trim', '"`') | list %}
  {% for id, relation in candidates %}
    {% if [relation.schema, relation.identifier] | map('lower') | map('trim', '"`') | list == path[1:]
      and path[0] in ('', (relation.database or path[0]) | lower | trim('"`')) %}
      {{ return(id) }}
    {% endif %}
  {% endfor %}
  {% set ids = understudy.nodes_by_table().get(path[1:] | join('.'), []) %}
  {% do frame.update({'live': true}) if ids | length > 1 %}
  {{ return((ids | select('in', frame.stage.mocks) | list + ids + [none])[0]) }}
{% endmacro %}
