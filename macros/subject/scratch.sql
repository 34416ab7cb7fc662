{# Scratch tables, for the cases that need real relations. A plain case makes none. #}

{% macro open_stage(stage) %}
  {% if not stage.get('opened') %}
    {% do understudy.open_scratch() %}
    {% do stage.update({'opened': 'understudy_' ~ local_md5(invocation_id ~ thread_id ~ modules.datetime.datetime.now())[:12]}) %}
  {% endif %}
{% endmacro %}

{# After an error dbt closes the connection, which does the same. #}
{% macro close_stage(stage) %}
  {% if stage.get('opened') %}
    {% do understudy.close_scratch(stage.scratch) %}
    {% do understudy.undo_headers(stage.headers | join(';')) if stage.headers %}
    {% do stage.update({'opened': none}) %}
  {% endif %}
{% endmacro %}

{# A new scratch table that holds the rows of a query. #}
{% macro scratch_table(stage, query) %}
  {% set sql = understudy.assembled(stage, query) %}
  {% do understudy.open_stage(stage) %}
  {% set table = understudy.create_scratch_table(stage.opened ~ '_' ~ stage.scratch | length, sql) %}
  {% do stage.scratch.append(table) %}
  {% do stage.script.append('create temporary table ' ~ table ~ ' as\n' ~ sql) %}
  {{ return(table) }}
{% endmacro %}

{# The scratch table that holds a node's rows in this case. #}
{% macro node_table(stage, id) %}
  {% if id not in stage.tables %}
    {% do stage.tables.update({id: understudy.scratch_table(stage, {'sql': 'select * from ' ~ understudy.step_name(id), 'reads': [id]})}) %}
  {% endif %}
  {{ return(stage.tables[id]) }}
{% endmacro %}

{# SQL that a node wants run, pointed at scratch tables. Refused if it would write anywhere else. #}
{% macro scratch_statement(frame, sql) %}
  {% set query = understudy.linked(frame, sql) %}
  {% do understudy.check_harmless(frame, query.code) %}
  {% do understudy.open_stage(frame.stage) %}
  {% do frame.update({'live': true}) %}
  {% set text = namespace(code=query.code) %}
  {% for id in query.reads %}
    {% set text.code = text.code | replace(understudy.step_name(id), understudy.node_table(frame.stage, id) | string) %}
  {% endfor %}
  {% set sql = understudy.unlexed(text.code, query.strings) %}
  {% do frame.stage.script.append(sql) %}
  {{ return(sql) }}
{% endmacro %}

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

{# A header runs inside the case's transaction, so what it defines is gone afterwards. #}
{% macro run_header(stage, node) %}
  {% set header = node.config.sql_header | trim %}
  {% if header and header not in stage.headers %}
    {% set code = understudy.lexed(header).code %}
    {% set lasting = 'commit|end' if understudy.dialect().rolls_back_ddl
      else '(?!declare|set|alter\\s+session|create\\s+(?:or\\s+replace\\s+)?temp)\\w+' %}
    {% if modules.re.search('(?i)(?:^|;)\\s*(?:' ~ lasting ~ ')\\b', code) %}
      {% do understudy.refuse_subject(node, 'has a sql_header whose effect would outlast the test') %}
    {% endif %}
    {% do understudy.open_stage(stage) %}
    {% do stage.headers.append(code) %}
    {% do stage.headers.append(header) if header != code %}
    {% do stage.script.append(header) %}
    {% do understudy.apply_header(header) %}
  {% endif %}
{% endmacro %}
