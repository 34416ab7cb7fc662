{#
  What a test file does while dbt parses it. Nothing here may raise an error: that would stop every
  dbt command. And dbt silently disables a test whose `ref` does not resolve, so only a subject that
  is known to exist is named. Any other is refused when the test runs.
#}
{% macro register_test(name=none, package=none, version=none, group=none) %}
  {% set state = understudy.test_state() %}
  {% if not state.get('tagged') %}
    {% do state.update({'tagged': true}) %}
    {% do config(tags=['unit_testing']) %}
    {% set skipped = var('understudy_skip_targets', []) or [] %}
    {% if target.name in ([skipped] if skipped is string or skipped is not iterable else skipped) %}
      {% do config(enabled=false) %}
    {% endif %}
  {% endif %}
  {# On dbt v2 nothing says which models exist. #}
  {% if understudy.on_v2() or name is not string or not (package is none or package is string) %}
    {{ return('') }}
  {% endif %}

  {% set subject = understudy.parsed_subject(name, package, version) %}
  {# A public model's group is joined too: under partial parsing, making it private would not reparse this test. #}
  {% set in_group = subject and subject.group and state.setdefault('group', subject.group) == subject.group %}
  {% if in_group or subject and not subject.private %}
    {% do config(group=subject.group) if in_group %}
    {% do builtins.ref(subject.package, name, version=version) %}
  {% endif %}
{% endmacro %}

{# {package, group, private} if a `ref` to it is sure to resolve and be allowed. #}
{% macro parsed_subject(name, package, version) %}
  {% set files = understudy.project_files() %}
  {% set found = [] %}
  {% for owner in ([package] if package else [project_name] + files | reject('eq', project_name) | list) %}
    {% if owner in files and not (found and found[0].package == project_name) %}
      {% set subject = understudy.subject_in_package(files[owner], owner, name, version) %}
      {% do found.append(subject) if subject %}
    {% endif %}
  {% endfor %}
  {{ return(found[0] if found | length == 1 and found[0].allowed else none) }}
{% endmacro %}

{% macro subject_in_package(files, package, name, version) %}
  {% set entry = files.described.get(name) or {} %}
  {% set versions = entry.get('versions') if entry.get('versions') is sequence else [] %}
  {% set wanted = entry.get('latest_version') if version is none else version %}
  {% set chosen = [] %}
  {% for each in versions | select('mapping') if wanted is none or each.get('v') | string == wanted | string %}
    {% do chosen.append(each) %}
  {% endfor %}
  {% if versions %}
    {% set stems = chosen | map(attribute='defined_in', default=none) | select('string') | list + [name] %}
    {% for each in chosen %}
      {% do stems.append(name ~ '_v' ~ each.get('v')) %}
    {% endfor %}
    {% set stems = stems | select('in', files.code) | list if chosen else [] %}
  {% else %}
    {% set stems = [name] if version is none and name in files.code and name not in files.version_files else [] %}
  {% endif %}
  {% if not stems %}
    {{ return(none) }}
  {% endif %}

  {# Access and group may stand in the model, in dbt_project.yml or in its properties; the last one wins here. #}
  {% set parsed = understudy.manifest().nodes.get('model.' ~ package ~ '.' ~ stems[0]) %}
  {% set said = {'access': parsed.access | string, 'group': parsed.group} if parsed else {} %}
  {% set doubts = [] %}
  {% for level in [entry] + chosen %}
    {% for settings in [level, level.get('config')] if settings is mapping %}
      {% for key in ('access', 'group') if settings.get(key) %}
        {% do doubts.append(key) if '{' in settings[key] | string or said.get(key) == 'private' != settings[key]
          or key == 'group' and said.get(key) not in (none, settings[key]) %}
        {% do said.update({key: settings[key]}) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% if package != project_name %}
    {# A package is parsed after this test, so its own settings can only be searched. #}
    {% set owner = understudy.project(package) %}
    {% do doubts.append('access') if owner.restrict_access and said.get('access') != 'public'
      or 'private' in [owner.models, understudy.project().models.get(package)] | string
      or modules.re.search('access[\'"]?\\s*[=:]', files.code[stems[0]] or '') %}
  {% endif %}
  {% set private = said.get('access') == 'private' %}
  {{ return({
    'package': package,
    'private': private,
    'group': said.get('group') if said.get('group') is string and not doubts and package == project_name else none,
    'allowed': 'access' not in doubts and not (private and (doubts or package != project_name or said.get('group') is not string)),
  }) }}
{% endmacro %}

{#
  By package: `code`, the models, seeds and snapshots that have a file; `described`, each model's
  properties; `version_files`, the files that are one version of a model. dbt has read every file
  before it parses the first, but applies properties and packages only after the tests.
#}
{% macro project_files() %}
  {% set memo = understudy.memo() %}
  {% if 'project_files' in memo %}
    {{ return(memo.project_files) }}
  {% endif %}
  {% set packages = {} %}
  {% set manifest = understudy.manifest() %}
  {% for file in manifest.files.values() | selectattr('parse_file_type', 'in', ['model', 'seed', 'snapshot', 'schema']) %}
    {% set files = packages.setdefault(file.project_name, {'code': {}, 'described': {}, 'version_files': {}}) %}
    {% if file.parse_file_type == 'schema' %}
      {% do understudy.note_properties(files, file.dict_from_yaml or {}) %}
    {% elif file.parse_file_type == 'snapshot' %}
      {% for id in file.nodes %}
        {% do files.code.update({id.split('.', 2)[2]: none}) %}
      {% endfor %}
      {% for name in modules.re.findall('\\{%-?\\s*snapshot\\s+(\\w+)', modules.re.sub('(?s)\\{#.*?#\\}', '', file.contents or '')) %}
        {% do files.code.update({name: none}) %}
      {% endfor %}
    {% else %}
      {% do files.code.update({modules.re.split('[/\\\\]', file.path.relative_path)[-1].rsplit('.', 1)[0]: file.contents}) %}
    {% endif %}
  {% endfor %}
  {% do memo.update({'project_files': packages}) %}
  {{ return(packages) }}
{% endmacro %}

{% macro note_properties(files, yaml) %}
  {% for entry in yaml.get('models') or [] if entry is mapping and entry.get('name') is string %}
    {% do files.described.update({entry.name: entry}) %}
    {% for each in entry.get('versions') or [] if each is mapping %}
      {% do files.version_files.update({(each.get('defined_in') or entry.name ~ '_v' ~ each.get('v')) | string: true}) %}
    {% endfor %}
  {% endfor %}
  {% for entry in yaml.get('snapshots') or [] if entry is mapping and entry.get('relation') and entry.get('name') is string %}
    {% do files.code.update({entry.name: none}) %}
  {% endfor %}
{% endmacro %}
