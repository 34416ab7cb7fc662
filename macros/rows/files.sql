{# Fixtures and seeds, read from their files so that they need no `dbt seed` and are never stale. #}

{% macro find_fixture(name) %}
  {% set fixtures = understudy.seeded_fixtures() if understudy.on_v2() else understudy.fixture_index() %}
  {% set found = fixtures.get(name) or [] %}
  {% set found = found | selectattr('package_name', 'eq', model.package_name) | list or found %}
  {% if not found %}
    {% do understudy.refuse("No fixture is named '" ~ name ~ "': no " ~ name ~ '.csv lies below fixtures/ in a seed path. '
      ~ understudy.suggestion(name, fixtures)) %}
  {% elif found | length > 1 %}
    {% do understudy.refuse("Several fixtures are named '" ~ name ~ "': " ~ found | map(attribute='original_file_path') | sort | join(', ')
      ~ '. Rename all but one.') %}
  {% endif %}
  {{ return(found[0]) }}
{% endmacro %}

{# By name, the seeds below a folder named fixtures, enabled or not. #}
{% macro fixture_index() %}
  {% set memo = understudy.memo() %}
  {% if 'fixtures' not in memo %}
    {% set manifest, seeds, index = understudy.manifest(), [], {} %}
    {% for nodes in manifest.disabled.values() %}
      {% do seeds.extend(nodes) %}
    {% endfor %}
    {% for seed in (seeds + manifest.nodes.values() | list) | selectattr('resource_type', 'eq', 'seed') if understudy.is_fixture(seed) %}
      {% set same = index.setdefault(seed.name, []) %}
      {% do same.append(seed) if seed.file_id not in same | map(attribute='file_id') %}
    {% endfor %}
    {% do memo.update({'fixtures': index}) %}
  {% endif %}
  {{ return(memo.fixtures) }}
{% endmacro %}

{% macro is_fixture(seed) %}
  {{ return('fixtures' in modules.re.split('[/\\\\]', seed.original_file_path)) }}
{% endmacro %}

{% macro seed_path(seed) %}
  {{ return(understudy.project(seed.package_name).project_root ~ '/' ~ seed.original_file_path) }}
{% endmacro %}

{% macro recorded_types(seed) %}
  {{ return(seed.config.column_types or {}) }}
{% endmacro %}

{% macro fixture_table(seed, known) %}
  {% if understudy.on_v2() %}
    {{ return(understudy.seeded_table(seed)) }}
  {% endif %}
  {% set origin = seed.original_file_path %}
  {% set types = understudy.recorded_types(seed) %}
  {# Each line as one cell: a CSV reader would lose which cells were quoted. #}
  {% set most = understudy.limits().rows * 10 %}
  {% set lines = understudy.read_csv(understudy.seed_path(seed), [], {
    'header': false, 'column_names': ['line'], 'delimiter': '\uffff', 'quoting': 3, 'row_limit': most}).columns[0].values() %}
  {% do understudy.check_size(origin, most if lines | length == most else 0, 0) %}
  {% set text = lines | map('default', '', true) | join('\n') %}
  {{ return(dict(understudy.text_table(text, origin, known + types | list, true), types=types)) }}
{% endmacro %}

{# A seed as `dbt seed` reads it, where quotes mean nothing: {table, columns: [{name, type}]}. #}
{% macro seed_table(seed) %}
  {% set known = understudy.memo().setdefault('seeds', {}) %}
  {% if seed.unique_id not in known %}
    {% set file = understudy.read_csv(understudy.seed_path(seed), ['', 'null'], {
      'header': true, 'delimiter': seed.config.get('delimiter') or ',', 'row_limit': understudy.limits().rows + 1}) %}
    {% set table = {'origin': seed.original_file_path, 'size': file.rows | length, 'columns': []} %}
    {% set columns = [] %}
    {% for name in file.column_names %}
      {% set cells = understudy.column_text(file.columns[loop.index0].values(), table.origin) %}
      {% set type = (seed.config.get('column_types') or {}).get(name) or understudy.loader_type(cells) %}
      {% if understudy.column_type(type).kind == 'integer' %}
        {% set cells = modules.re.sub('\\.0*(?=\\s*\uffff)', '', cells) %}
      {% endif %}
      {% set is_quoted = understudy.real_adapter().quote_seed_column(name, seed.config.get('quote_columns')) != name %}
      {% do table.columns.append(cells) %}
      {% do columns.append({'name': name if is_quoted else understudy.folded(name), 'type': type}) %}
    {% endfor %}
    {% do known.update({seed.unique_id: {'table': table, 'columns': columns}}) %}
  {% endif %}
  {{ return(known[seed.unique_id]) }}
{% endmacro %}

{# The rows of a seed that is not mocked. #}
{% macro seed_select(seed) %}
  {% set loaded = understudy.seed_table(seed) %}
  {% if loaded.table.size > understudy.limits().rows %}
    {% do understudy.refuse("The seed '" ~ seed.name ~ "' has more than " ~ understudy.limits().rows
      ~ ' rows, the limit for one table. Give the rows that this case needs with ' ~ understudy.mock_call(seed) ~ '.') %}
  {% endif %}
  {% set columns = [] %}
  {% for column in loaded.columns %}
    {% do columns.append(dict(column, cells=loaded.table.columns[loop.index0])) %}
  {% endfor %}
  {{ return(understudy.typed_select(columns, loaded.table.size)) }}
{% endmacro %}

{# What `understudy test --update` keeps of a fixture: its columns among `names`, and its rows' order. #}
{% macro fixture_outline(name, names) %}
  {% set table = understudy.fixture_table(understudy.find_fixture(name), names) %}
  {{ return({'names': understudy.matched_names(table, names), 'first_cells': table.columns[0].split('\uffff')[:-1]}) }}
{% endmacro %}
