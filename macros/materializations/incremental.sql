{# An incremental run, by dbt's own strategy macros on scratch tables. #}

{% macro after_increment(stage) %}
  {% do understudy.increment(stage, none) %}
  {{ return(understudy.own_table_query(stage)) }}
{% endmacro %}

{% macro own_table_query(stage) %}
  {% set id = stage.subject.unique_id %}
  {{ return({'sql': 'select * from ' ~ understudy.step_name(id), 'reads': [id]}) }}
{% endmacro %}

{# Merges one run, or one batch, into the subject's scratch table. Returns the table of new rows. #}
{% macro increment(stage, batch) %}
  {% set subject = stage.subject %}
  {% set frame = dict(understudy.new_frame(stage, subject, true, batch), strategy=true) %}
  {% set held = understudy.writable_table(stage) %}
  {% set query = understudy.rendered(stage, subject, true, batch) %}
  {% do understudy.run_own_hooks(frame, 'pre-hook') %}
  {% set arriving = understudy.scratch_table(stage, query) %}
  {% do stage.setdefault('ran', []).append(query) %}
  {% do understudy.within(frame, understudy.apply_strategy, [frame, held, arriving]) %}
  {% do understudy.run_own_hooks(frame, 'post-hook') %}
  {{ return(arriving) }}
{% endmacro %}

{# The steps of dbt's incremental materialization that decide what the table holds. #}
{% macro apply_strategy(frame, held, arriving) %}
  {% set real = understudy.real_adapter() %}
  {% do real.expand_target_column_types(from_relation=arriving, to_relation=held) %}
  {% set on_change = incremental_validate_on_schema_change(config.get('on_schema_change'), default='ignore') %}
  {% set sql = understudy.strategy_sql({
    'target_relation': held,
    'temp_relation': arriving,
    'unique_key': config.get('unique_key'),
    'dest_columns': process_schema_changes(on_change, arriving, held) or real.get_columns_in_relation(held),
    'incremental_predicates': config.get('predicates') or config.get('incremental_predicates'),
  }) %}
  {# A predicate may name the model's table, so the scratch table must go by that name here. #}
  {% do adapter.execute(sql | replace(held | string, this | string)) %}
{% endmacro %}

{# Hooks that change the model's own rows are part of its result. No other hook runs. #}
{% macro run_own_hooks(frame, kind) %}
  {% for hook in frame.node.config.get(kind) or [] if modules.re.search('(?i)\\b(delete|update|insert|merge|truncate)', hook.sql) and 'this' in hook.sql %}
    {% do understudy.within(frame, understudy.run_hook, [frame, hook.sql]) %}
  {% endfor %}
{% endmacro %}

{% macro run_hook(frame, code) %}
  {% set sql = render(code) %}
  {% if modules.re.search('(?i)\\b(delete\\s+from|update|insert\\s+into|merge\\s+into|truncate(\\s+table)?)\\s+'
    ~ understudy.step_name(frame.node.unique_id), understudy.linked(frame, sql).code) %}
    {% do adapter.execute(sql) %}
  {% endif %}
{% endmacro %}
