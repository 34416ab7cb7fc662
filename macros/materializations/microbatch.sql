{#
  A microbatch model, batch by batch as dbt would run it at `now`: from `begin` in a first run, from
  `lookback` batches back in a later one. After a batch that gives no row, those that no row falls
  in are passed over, so that years since `begin` cost nothing.
#}
{% macro after_batches(stage, has_this) %}
  {% set subject, now = stage.subject, stage.overrides.now %}
  {% set size, id = subject.config.batch_size, subject.unique_id %}
  {% set end = understudy.frozen_instant(now) if now else modules.datetime.datetime.now(modules.pytz.utc) %}
  {% if has_this %}
    {# dbt counts back from the end of the batch that holds `now`. #}
    {% set last = understudy.batch_start(end, size, -1 if understudy.batch_start(end, size, 0) == end else 0) %}
    {% set start = understudy.batch_start(last, size, -subject.config.lookback) %}
  {% else %}
    {% set start = understudy.batch_start(understudy.frozen_instant(subject.config.begin | string), size, 0) %}
  {% endif %}

  {% set next = namespace(start=start, busy=none) %}
  {% for _ in range(understudy.limits().batches) %}
    {% set batch = understudy.new_batch(next.start, size) %}
    {% if has_this or not loop.first %}
      {% set arriving = understudy.increment(stage, batch) %}
    {% else %}
      {% set arriving = understudy.scratch_table(stage, understudy.rendered(stage, subject, false, batch)) %}
      {% do stage.tables.update({id: arriving}) %}
    {% endif %}
    {% if loop.first %}
      {% set next.busy = understudy.input_batches(stage, size) %}
    {% endif %}
    {% set written = understudy.batches_in(arriving, subject.config.event_time, size) %}
    {% do next.busy.extend(written) %}
    {% set next.start = batch.event_time_end if written or has_this or 'batch' in subject.raw_code | replace('microbatch', '') | replace('batch_size', '')
      else (next.busy | select | select('ge', batch.event_time_end) | list + [end]) | min %}
    {% if next.start >= end %}
      {{ return(understudy.own_table_query(stage)) }}
    {% endif %}
  {% endfor %}
  {% do understudy.refuse("'" ~ subject.name ~ "' needs more than " ~ understudy.limits().batches ~ ' batches, which is the limit. Set now= nearer to its begin, '
    ~ subject.config.begin ~ '.') %}
{% endmacro %}

{% macro new_batch(start, size) %}
  {{ return({
    'id': start.strftime({'hour': '%Y%m%dT%H', 'day': '%Y%m%d', 'month': '%Y%m', 'year': '%Y'}[size]),
    'event_time_start': start,
    'event_time_end': understudy.batch_start(start, size, 1),
  }) }}
{% endmacro %}

{# The start of the batch that lies `offset` batches after the one that holds `moment`. #}
{% macro batch_start(moment, size, offset) %}
  {% set hour = moment.replace(minute=0, second=0, microsecond=0) %}
  {% if size in ('hour', 'day') %}
    {{ return((hour if size == 'hour' else hour.replace(hour=0)) + modules.datetime.timedelta(**{size ~ 's': offset})) }}
  {% endif %}
  {% set month = moment.year * 12 + (moment.month - 1 + offset if size == 'month' else 12 * offset) %}
  {{ return(hour.replace(year=month // 12, month=month % 12 + 1, day=1, hour=0)) }}
{% endmacro %}

{# An input as a batch reads it. #}
{% macro in_batch(relation, node, batch) %}
  {% if not node.config.get('event_time') %}
    {{ return(relation) }}
  {% endif %}
  {{ return(relation.incorporate(event_time_filter={
    'field_name': node.config.event_time, 'start': batch.event_time_start.isoformat(), 'end': batch.event_time_end.isoformat()})) }}
{% endmacro %}

{% macro input_batches(stage, size) %}
  {% set starts = [] %}
  {% for id in stage.subject.depends_on.nodes if id in stage.named and understudy.graph_node(id).config.get('event_time') %}
    {% do starts.extend(understudy.batches_in(understudy.node_table(stage, id), understudy.graph_node(id).config.event_time, size)) %}
  {% endfor %}
  {{ return(starts) }}
{% endmacro %}

{# The start of each batch that a table has a row in; none for a row without a time. #}
{% macro batches_in(table, event_time, size) %}
  {% set starts = [] %}
  {% set type = understudy.column_type(understudy.describe('select ' ~ event_time ~ ' as moment from ' ~ table)[0].type) %}
  {% for row in understudy.fetch_rows('select distinct ' ~ understudy.as_cell(event_time, type) ~ ' as moment from ' ~ table) %}
    {% do starts.append(row[0] and understudy.batch_start(understudy.frozen_instant(row[0]), size, 0)) %}
  {% endfor %}
  {{ return(starts) }}
{% endmacro %}
