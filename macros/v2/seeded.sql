{#
  Fixtures and seeds on dbt v2, which cannot read a file: they come from their seeded tables. A hook
  records each file's checksum as it is seeded, so that a table older than its file is never used.
#}

{% macro shim_seeded(arguments, named) %}
  {% if not execute or not understudy.on_v2() or not understudy.on_unit_test_target() %}
    {{ return('') }}
  {% endif %}
  {% set seed = understudy.graph_node(model.unique_id) %}
  {{ return('create or replace table ' ~ understudy.checksum_relation(seed) ~ ' as ' ~ understudy.checksum_select(seed)) }}
{% endmacro %}

{% macro checksum_relation(seed) %}
  {{ return(understudy.node_relation(seed).incorporate(path={'identifier': 'understudy_seeded_' ~ local_md5(seed.unique_id)[:16]})) }}
{% endmacro %}

{# With the row count, as a failed load can empty the table. #}
{% macro checksum_select(seed) %}
  {{ return("select '" ~ seed.checksum.checksum ~ local_md5(tojson(understudy.recorded_types(seed), sort_keys=true))
    ~ "' as file_checksum, count(*) as row_count from " ~ understudy.node_relation(seed)) }}
{% endmacro %}

{% macro seeded_relation(seed) %}
  {% set relation, record = understudy.node_relation(seed), understudy.checksum_relation(seed) %}
  {% if not understudy.on_unit_test_target() %}
    {% do understudy.refuse_unseeded(seed.original_file_path ~ ' cannot be read on this target.') %}
  {% elif not adapter.get_columns_in_relation(record) or not adapter.get_columns_in_relation(relation) %}
    {% do understudy.refuse_unseeded(seed.original_file_path ~ ' is not seeded.') %}
  {% elif seed.checksum.name != 'sha256'
    or understudy.fetch_rows(understudy.checksum_select(seed) ~ ' ' ~ dbt.except() ~ ' select * from ' ~ record) | length %}
    {% do understudy.refuse_unseeded(seed.original_file_path ~ ' has changed since it was seeded, or is too large for dbt to tell.') %}
  {% endif %}
  {{ return(relation) }}
{% endmacro %}

{% macro refuse_unseeded(problem) %}
  {% set name = var('understudy_target', 'unit_test') %}
  {% do understudy.refuse(problem ~ ' dbt v2 reads fixtures and seeds from their tables: run `dbt seed --full-refresh --target ' ~ name
    ~ '`, then test with that target. dbt_project.yml needs the seed path and the hook that docs/warehouses/dbt-v2.md gives.') %}
{% endmacro %}

{% macro seeded_fixtures() %}
  {% set fixtures = {} %}
  {% for ids in understudy.node_index().refs.values() %}
    {% for id in ids if id.startswith('seed.') and understudy.is_fixture(understudy.graph_node(id)) %}
      {% do fixtures.setdefault(understudy.graph_node(id).name, []).append(understudy.graph_node(id)) %}
    {% endfor %}
  {% endfor %}
  {% do understudy.refuse_unseeded('No fixture is enabled on this target.') if not fixtures %}
  {{ return(fixtures) }}
{% endmacro %}

{# A table with `guessed`: by place, the type that dbt's loader chose for a column. #}
{% macro seeded_table(seed) %}
  {% set sql = 'select * from ' ~ understudy.seeded_relation(seed) %}
  {% set columns, types = understudy.describe(sql), understudy.recorded_types(seed) %}
  {% set table = understudy.query_table(sql, columns, seed.original_file_path) %}
  {% set padded = [] %}
  {% for cells in table.columns if cells | replace('\ufffe\uffff', '') and understudy.all_cells_match(cells, ' [^\uffff]*|[^\uffff]* ') %}
    {% do padded.append(cells) %}
  {% endfor %}
  {% if padded or (['\ufffe'] * columns | length) | list in zip(*(table.columns | map('split', '\uffff'))) | map('list') | list %}
    {% do understudy.refuse(table.origin ~ " has padded cells or a row with no value, which dbt's loader keeps. Save it without them.") %}
  {% endif %}
  {% set guessed = {} %}
  {% for column in columns %}
    {% do guessed.update({loop.index0: understudy.column_type(column.type)}) if column.name | lower not in types | map('lower') | list %}
  {% endfor %}
  {{ return(dict(table, types=types, guessed=guessed, forms=['bare'] * columns | length)) }}
{% endmacro %}

{# The loader makes 007 a number, and keeps 15 digits of a decimal. #}
{% macro check_guessed_types(table, wanted) %}
  {% for at, type in wanted if at in table.guessed and table.columns[at] | replace('\ufffe\uffff', '') %}
    {% set guess = table.guessed[at] %}
    {% if type.kind == 'text' and guess.kind != 'text'
      or guess.kind == 'float' and type.kind != 'float' and modules.re.search('[0-9.]{16}|e', table.columns[at]) %}
      {% do understudy.refuse(table.origin ~ ": dbt seeded the column '" ~ table.names[at] ~ "' as " ~ guess.name
        ~ ', which may have changed its values. Give its type in the column_types of the fixture.') %}
    {% endif %}
  {% endfor %}
{% endmacro %}
