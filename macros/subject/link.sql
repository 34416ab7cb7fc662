{# Points rendered SQL at the stand-ins. Returns a query, with `named` and the lexed `code` and `strings`. #}
{% macro linked(frame, sql) %}
  {% set node = frame.node %}
  {% set relations = dict(frame.named) %}
  {% do relations.setdefault(node.unique_id, understudy.node_relation(node)) if node.resource_type != 'sql' %}

  {% set text = namespace(sql=sql) %}
  {% for relation in relations.values() if "'" ~ relation ~ "'" in sql %}
    {% set text.sql = modules.re.split("(?i)\\b(?:identifier|query_table|table)\\s*\\(\\s*'" ~ modules.re.escape(relation | string) ~ "'\\s*\\)", text.sql) | join(relation | string) %}
  {% endfor %}
  {% set lexed = understudy.lexed(text.sql) %}

  {% set text.code, reads, strings = lexed.code, [], lexed.strings | join %}
  {% for id, relation in relations.items() %}
    {% set name = understudy.step_name(id) %}
    {% if relation | string in strings and modules.re.search('(?i)\\b(?:from|join)\\s+' ~ modules.re.escape(relation | string), strings) %}
      {% do understudy.refuse_subject(node, 'reads ' ~ relation ~ ' from inside a string, where no mock reaches') %}
    {% endif %}
    {% set text.code = understudy.renamed(text.code, relation, name, id != node.unique_id and modules.re.search('\\.(identifier|name|table|include)\\b', node.raw_code)) %}
    {% if name in text.code %}
      {% do reads.append(id) %}
      {% set text.code = understudy.aliased(text.code, name, relation) %}
    {% endif %}
  {% endfor %}
  {% if node.unique_id in reads and not frame.incremental %}
    {% do understudy.refuse("'" ~ node.name ~ "' reads its own table, which does not exist in a first run. "
      ~ ('Give it rows with mock_this.' if node.unique_id == (frame.stage.get('subject') or {}).get('unique_id') else 'Mock it.')) %}
  {% endif %}

  {% set now = frame.stage.overrides.now %}
  {% set code = (understudy.with_frozen_clock(text.code, now) if now else text.code) | trim %}
  {{ return({'sql': understudy.unlexed(code, lexed.strings), 'reads': reads, 'named': frame.named, 'code': code, 'strings': lexed.strings}) }}
{% endmacro %}

{# The code with `name` for the relation, in any quoting and with or without its database. #}
{% macro renamed(code, relation, name, may_be_bare) %}
  {% set re = modules.re %}
  {% set whole = relation | string %}
  {% set code = code | replace(whole, name) if whole[-1] in '"`' else code %}
  {% if not may_be_bare and '.' ~ relation.identifier | lower not in re.sub('[\\s"`]', '', code | lower) %}
    {{ return(code) }}
  {% endif %}

  {% set parts = [] %}
  {% for part in (relation.database, relation.schema, relation.identifier) %}
    {% set word = re.escape((part or '').strip('"`')) %}
    {% do parts.append('(?:"' ~ word ~ '"|`' ~ word ~ '`?|' ~ word ~ '`?)') %}
  {% endfor %}
  {% set ending = '(?![\\w$"`])' %}
  {% set code = re.sub('(?i)(?<![\\w$."`])(?:' ~ parts[0] ~ '\\s*\\.\\s*)?' ~ parts[1] ~ '\\s*\\.\\s*' ~ parts[2] ~ ending, name, code) %}
  {% if may_be_bare and not re.search('(?i)(?<![\\w$])' ~ parts[2] ~ '\\s+as\\s*\\(', code) %}
    {{ return(re.sub('(?i)(\\b(?:from|join)\\s+)' ~ parts[2] ~ ending ~ '(?!\\s*[.(])', '\\1' ~ name, code)) }}
  {% endif %}
  {{ return(code) }}
{% endmacro %}

{# A table without an alias goes by its own name, as in `select u.id from {{ ref('u') }}`. #}
{% macro aliased(code, name, relation) %}
  {% set re = modules.re %}
  {% set own, bare = relation.identifier.strip('"`') | lower, code | lower | replace('"', '') | replace('`', '') %}
  {% if own ~ '.' not in bare and '(' ~ own ~ ')' not in bare %}
    {{ return(code) }}
  {% endif %}
  {% set alias = relation.include(database=false, schema=false) | string %}
  {% set parts = re.split('(?i)\\b' ~ name ~ '(?=\\s*(?:$|[,);]|(?:where|join|left|right|inner|outer|full|cross|natural|asof|positional'
    ~ '|semi|anti|lateral|on|using|group|order|limit|having|qualify|window|union|except|intersect|minus|offset|fetch|set)\\b))', code) %}
  {{ return(parts | join(name ~ ' as ' ~ alias) | replace(name ~ '.', alias ~ '.') if parts | length > 1 else code) }}
{% endmacro %}
