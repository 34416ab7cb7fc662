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
