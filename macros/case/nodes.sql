{# Finding models, seeds, snapshots and sources in the graph. #}

{# dbt builds a node's dict anew at every look-up. #}
{% macro graph_node(id) %}
  {% set known = understudy.memo().setdefault('nodes', {}) %}
  {% if id not in known %}
    {% do known.update({id: graph.sources[id] if id.startswith('source.') else graph.nodes[id]}) %}
  {% endif %}
  {{ return(known[id]) }}
{% endmacro %}

{# {'refs': {name: [id]}, 'sources': {'source.table': [id]}} #}
{% macro node_index() %}
  {% set memo = understudy.memo() %}
  {% if 'node_index' not in memo %}
    {% set index = {'refs': {}, 'sources': {}} %}
    {% for id in modules.re.findall('(?m)^(?:model|seed|snapshot)\\..*$', graph.nodes | join('\n')) %}
      {% set name = modules.re.sub('\\.v[^.]+(\\.\\d+)?$', '', id.split('.', 2)[2]) %}
      {% do index.refs.setdefault(name, []).append(id) %}
    {% endfor %}
    {% for id in graph.sources %}
      {% do index.sources.setdefault(id.split('.', 2)[2], []).append(id) %}
    {% endfor %}
    {% do memo.update({'node_index': index}) %}
  {% endif %}
  {{ return(memo.node_index) }}
{% endmacro %}

{# The node that `ref` means when `reader` calls it. #}
{% macro find_ref(name, package=none, version=none, reader=none) %}
  {% set index = understudy.node_index().refs %}
  {% if name not in index %}
    {% do understudy.refuse("No enabled model, seed or snapshot is named '" ~ name ~ "'. " ~ understudy.suggestion(name, index)) %}
  {% endif %}
  {% set all, found = [], [] %}
  {% for id in index[name] %}
    {% set candidate = understudy.graph_node(id) %}
    {% do all.append(candidate) %}
    {% if package in (none, candidate.package_name)
      and candidate.get('version') | string == (candidate.get('latest_version') if version is none else version) | string %}
      {% do found.append(candidate) %}
    {% endif %}
  {% endfor %}
  {% if not found %}
    {% set offers = [] %}
    {% for each in all %}
      {% do offers.append("package='" ~ each.package_name ~ "'" ~ (', version=' ~ each.version if each.get('version') is not none else '')) %}
    {% endfor %}
    {% do understudy.refuse("'" ~ name ~ "' has no such package or version. It exists with: " ~ offers | join('; ') ~ '.') %}
  {% endif %}
  {{ return(found[0] if found | length == 1 else understudy.nearest_node(found, reader)) }}
{% endmacro %}

{% macro find_source(source_name, table_name, reader=none) %}
  {% set index = understudy.node_index().sources %}
  {% set name = source_name ~ '.' ~ table_name %}
  {% if name not in index %}
    {% do understudy.refuse("No enabled source is named '" ~ name ~ "'. " ~ understudy.suggestion(name, index)) %}
  {% endif %}
  {% set found = [] %}
  {% for id in index[name] %}
    {% do found.append(understudy.graph_node(id)) %}
  {% endfor %}
  {{ return(found[0] if found | length == 1 else understudy.nearest_node(found, reader)) }}
{% endmacro %}

{# Of nodes with one name: the one that dbt linked to `reader`, else the root project's, else its package's. #}
{% macro nearest_node(candidates, reader) %}
  {% set nearest = candidates | selectattr('unique_id', 'in', reader.depends_on.nodes if reader else []) | list %}
  {% set nearest = nearest or candidates %}
  {% set nearest = nearest | selectattr('package_name', 'eq', project_name) | list
    or nearest | selectattr('package_name', 'eq', reader and reader.package_name) | list or nearest %}
  {% if nearest | length > 1 %}
    {% do understudy.refuse("Several packages have '" ~ nearest[0].name ~ "': "
      ~ nearest | map(attribute='package_name') | join(', ') ~ '. Say which with package=.') %}
  {% endif %}
  {{ return(nearest[0]) }}
{% endmacro %}

{# The relation that a node has in the warehouse, whether or not it is built. #}
{% macro node_relation(node) %}
  {% set known = understudy.memo().setdefault('relations', {}) %}
  {% if node.unique_id not in known %}
    {% set quoting = {} %}
    {% for part, quote in (node.get('quoting') or {}).items() if part != 'column' and quote is not none %}
      {% do quoting.update({part: quote}) %}
    {% endfor %}
    {% do known.update({node.unique_id: api.Relation.create(
      database=node.database, schema=node.schema, identifier=node.get('identifier') or node.alias, quote_policy=quoting)}) %}
  {% endif %}
  {{ return(known[node.unique_id]) }}
{% endmacro %}

{# How a test names a node: `mock_ref('orders')`. #}
{% macro mock_call(node) %}
  {% if node.resource_type == 'source' %}
    {{ return("mock_source('" ~ node.source_name ~ "', '" ~ node.name ~ "')") }}
  {% endif %}
  {{ return("mock_ref('" ~ node.name ~ "'" ~ (', version=' ~ tojson(node.version) if node.get('version') is not none else '') ~ ')') }}
{% endmacro %}

{# By id, every node that `node` depends on, however far up. #}
{% macro ancestors(node) %}
  {% set found, waiting = {}, node.depends_on.nodes | list %}
  {% for _ in range(100000) %}
    {% if not waiting %}
      {% break %}
    {% endif %}
    {% set id = waiting.pop() %}
    {% if id not in found and id.split('.')[0] in ('model', 'seed', 'snapshot', 'source') %}
      {% do found.update({id: understudy.graph_node(id)}) %}
      {% do waiting.extend((found[id].get('depends_on') or {}).get('nodes') or []) %}
    {% endif %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# {'schema.table' in lower case: [id]} #}
{% macro nodes_by_table() %}
  {% set memo = understudy.memo() %}
  {% if 'nodes_by_table' not in memo %}
    {% set index, by_name = {}, understudy.node_index() %}
    {% for ids in by_name.sources.values() | list + by_name.refs.values() | list %}
      {% for id in ids %}
        {% set node = understudy.graph_node(id) %}
        {% do index.setdefault((node.schema ~ '.' ~ (node.get('identifier') or node.alias)) | lower | replace('"', ''), []).append(id) %}
      {% endfor %}
    {% endfor %}
    {% do memo.update({'nodes_by_table': index}) %}
  {% endif %}
  {{ return(memo.nodes_by_table) }}
{% endmacro %}

{# False for a source, a seed, a Python model, and a model of another project. #}
{% macro has_sql(node) %}
  {{ return(true if node.get('raw_code') and node.get('language') != 'python' else false) }}
{% endmacro %}
