{# What a node may run while a case renders it: reads, and writes to scratch tables. #}

{% macro check_harmless(frame, code) %}
  {% set re, code = modules.re, code | lower %}
  {% set temporary = re.findall('\\bcreate\\s+(?:or\\s+replace\\s+)?temp(?:orary)?\\s+\\w+\\s+(?:if\\s+not\\s+exists\\s+)?([^\\s(;]+)', code) %}
  {% set own = frame.stage.setdefault('temporary', []) %}
  {% do own.extend(temporary) %}
  {% set allowed = 'select|with|from|values|show|desc|describe|pivot|unpivot|summarize|declare|insert|update|delete|merge|truncate'
    ~ '|(?:alter|drop)\\s+table|create\\s+(?:or\\s+replace\\s+)?temp(?:orary)?' ~ ('' if understudy.dialect().rolls_back_ddl else '|begin|commit|set') %}
  {% set harm = re.findall('(?:^|;)[\\s(]*(?![\\s(;]|$|(?:' ~ allowed ~ ')\\b)([^;]{1,60})', code) %}
  {% for verb, table in re.findall('\\b(insert\\s+(?:or\\s+\\w+\\s+)?(?:into|overwrite)|delete\\s+from|merge\\s+into|(?:alter|drop)\\s+table(?:\\s+if\\s+exists)?'
    ~ '|(?:^|(?<=[;()]))\\s*(?:update|truncate|merge(?!\\s+into)|delete(?!\\s+from)))(?:\\s+table)?\\s+(?!set\\b)([^\\s(;]+)', code)
    if 'understudy_' not in table and table not in own %}
    {% do harm.append(verb | trim ~ ' ' ~ table) %}
  {% endfor %}
  {% if harm %}
    {% do understudy.refuse_subject(frame.node, 'runs `' ~ harm[0] | trim ~ '`, and a case may write only to its own scratch tables') %}
  {% elif re.search('\\b(information_schema|pg_catalog|pg_(?:class|tables|attribute)|duckdb_(?:tables|columns|views)|svv_\\w+)\\b|^\\s*show\\s+(?:terse\\s+)?(?:tables|views|objects)', code) %}
    {% do understudy.refuse_catalog(frame.node) %}
  {% endif %}
{% endmacro %}

{% macro refuse_catalog(node) %}
  {% do understudy.refuse_subject(node, "searches the warehouse's catalog, where no mock stands; macros= can override the macro that does so") %}
{% endmacro %}
