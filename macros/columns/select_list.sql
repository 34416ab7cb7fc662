{#
  A query's columns from its text, for when the warehouse lacks its inputs: [{name, type or none}],
  or none unless every name is certain. `scope` maps the tables that it may read, in lower case, to
  {columns}, or for a CTE to {body, scope}.
#}
{% macro select_list_columns(code, scope) %}
  {% set re = modules.re %}
  {% set query, scope = understudy.split_query(code), dict(scope) %}
  {% for cte in query.ctes %}
    {% do scope.update({cte.name | lower: {'body': cte.body, 'scope': dict(scope)}}) %}
  {% endfor %}
  {% set final = re.sub('(?i)\\bdistinct\\s+from\\b', ' ', query.final) %}
  {% set parts = understudy.groups('(?is)^\\s*select\\s+(?:all\\s+|distinct\\s+(?:on\\s*\\(\ufdd3\\d+\\))?)?(.*?)(?:\\bfrom\\b(.*?))?'
    ~ '(?:\\b(?:where|group|having|qualify|window|order|limit|union|intersect|except(?!\\s*\\())\\b|$)', final) %}
  {% if not parts or re.search('(?i)\\b(by\\s+name|(un)?pivot|columns\\s*\\(|select\\s+(as|top)\\s)', final) %}
    {{ return(none) }}
  {% endif %}

  {% set name = '(?:"[^"]+"|`[^`]+`|[A-Za-z_][\\w$]*)' %}
  {% set columns = [] %}
  {% for item in understudy.split_list(parts[0]) if item %}
    {% set star = understudy.groups('^(?:(' ~ name ~ ')\\.)?\\*$', item) %}
    {% set named = understudy.groups('(?is)^(?:(.*\\S)\\s+as\\s+|(?:' ~ name ~ '\\.)*)(' ~ name ~ ')$', item) %}
    {% set expanded = understudy.star_columns(star[0], parts[1], query.groups, scope) if star else none %}
    {% if expanded %}
      {% do columns.extend(expanded) %}
    {% elif named %}
      {% do columns.append({'name': understudy.identifier_name(named[1]), 'type': understudy.cast_type(named[0], query.groups)}) %}
    {% else %}
      {{ return(none) }}
    {% endif %}
  {% endfor %}
  {# The types of a union are those of all its branches together. #}
  {% set untyped = [] %}
  {% for column in columns if re.search('(?i)\\b(union|intersect|except)\\b', final) %}
    {% do untyped.append(dict(column, type=none)) %}
  {% endfor %}
  {{ return(untyped or columns) }}
{% endmacro %}

{# The columns behind `*` or `alias.*`, given the outline of the `from` clause. #}
{% macro star_columns(alias, clause, groups, scope) %}
  {% set tables = modules.re.findall('(?i)(?:^|,|\\bjoin\\b)\\s*(\\(\ufdd3\\d+\\)|[\\w$."`]+)(\\s*\\(|\\s+(?:as\\s+)?[\\w$"`]+\\s*\\(?|)', clause) %}
  {% for table, rest in tables if alias or tables | length == 1 %}
    {% set called = rest.split()[-1] if rest.split() and rest.split()[-1] | lower not in ('left', 'right', 'inner', 'full', 'cross', 'join', 'on', 'using') else table %}
    {% if '(' not in rest and (not alias or alias.strip('"`') | lower == called.strip('"`') | lower) %}
      {% set source = {'body': groups[table[2:-1] | int], 'scope': scope} if table[0] == '(' else scope.get(table.strip('"`') | lower, {}) %}
      {{ return(understudy.select_list_columns(source.body, source.scope) if source.get('body') else source.get('columns')) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# The type that an expression is cast to as a whole, if it is. #}
{% macro cast_type(expression, groups) %}
  {% set re = modules.re %}
  {% set call = re.findall('(?i)^(?:try_|safe_)?cast\\s*\\(\ufdd3(\\d+)\\)$', expression) %}
  {% set found = re.findall('(?is)\\sas\\s+([\\w\\s]+(?:\\([\\d, ]+\\))?)\\s*$', groups[call[0] | int]) if call
    else re.findall('^(?:[\\w$."]+|\\w*\\(\ufdd3\\d+\\))\\s*::\\s*(\\w+(?: precision| varying| with(?:out)? time zone)?(?:\\(\ufdd3\\d+\\))?)$', expression) %}
  {{ return(understudy.filled(found[0], groups) | trim if found else none) }}
{% endmacro %}

{# The same, with a star over an input resolved by that input's own columns. #}
{% macro listed_through_inputs(probe, query) %}
  {% set scope, state = {}, understudy.test_state() %}
  {% set depth = state.get('listing_depth', 0) %}
  {% if '*' not in query.code or depth >= 10 %}
    {{ return(none) }}
  {% endif %}
  {% do state.update({'listing_depth': depth + 1}) %}
  {% for id in query.reads %}
    {% set known = probe.mocks.get(id) or understudy.node_columns(understudy.graph_node(id), probe.overrides) %}
    {% do scope.update({understudy.step_name(id): {'columns': known.columns}}) if known.closed %}
  {% endfor %}
  {% do state.update({'listing_depth': depth}) %}
  {{ return(understudy.select_list_columns(query.code, scope)) }}
{% endmacro %}
