{# Just enough parsing to find a query's CTEs and select list. It takes `code` from `lexed`. #}

{# The items of a comma-separated list. Commas inside brackets or quotes do not count. #}
{% macro split_list(text) %}
  {% set items = [[]] %}
  {% set nesting = namespace(depth=0) %}
  {% for token in modules.re.findall('"[^"]*"|`[^`]*`|\'[^\']*\'|[^"`\'()\\[\\]{},]+|[\\s\\S]', text) %}
    {% set nesting.depth = nesting.depth + (1 if token in '([{' else -1 if token in ')]}' else 0) %}
    {% do items.append([]) if token == ',' and nesting.depth == 0 else items[-1].append(token) %}
  {% endfor %}
  {{ return(items | map('join') | map('trim') | list) }}
{% endmacro %}

{# {outline, groups}: the code with what each outermost bracket holds replaced by its place in `groups`. #}
{% macro outlined(code) %}
  {% set outline, groups = [], [] %}
  {% set nesting = namespace(depth=0) %}
  {% for token in modules.re.findall('[()]|(?:[^()"`]+|"[^"]*"|`[^`]*`)+|[\\s\\S]', code) %}
    {% set nesting.depth = nesting.depth - (1 if token == ')' else 0) %}
    {% if nesting.depth > 0 %}
      {% do groups[-1].append(token) %}
    {% elif token == '(' %}
      {% do outline.append('(\ufdd3' ~ groups | length) %}
      {% do groups.append([]) %}
    {% else %}
      {% do outline.append(token) %}
    {% endif %}
    {% set nesting.depth = nesting.depth + (1 if token == '(' else 0) %}
  {% endfor %}
  {{ return({'outline': outline | join, 'groups': groups | map('join') | list}) }}
{% endmacro %}

{# A part of an outline, with its brackets filled again. #}
{% macro filled(outline, groups) %}
  {% set parts = modules.re.split('\ufdd3(\\d+)', outline) %}
  {% set text %}{% for part in parts %}{{ part if loop.index0 is even else groups[part | int] }}{% endfor %}{% endset %}
  {{ return(text) }}
{% endmacro %}

{# {opening, ctes: [{name, written, text, body}], final, groups}; `final` is an outline. #}
{% macro split_query(code) %}
  {% set re = modules.re %}
  {% set parsed = understudy.outlined(code) %}
  {% set opening = re.match('(?i)\\s*with\\s+(recursive\\s+)?', parsed.outline) %}
  {% set query = {'opening': opening.group(0) if opening else '', 'ctes': [], 'groups': parsed.groups} %}
  {% set rest = namespace(text=parsed.outline[query.opening | length:]) %}
  {% for _ in parsed.groups if opening %}
    {% set cte = re.match('(?is)\\s*(("[^"]+"|`[^`]+`|[\\w$]+)(.*?)\\bas\\s*(?:not\\s+)?(?:materialized\\s*)?\\(\ufdd3(\\d+)\\))\\s*(,?)', rest.text) %}
    {% if not cte %}
      {% break %}
    {% endif %}
    {% do query.ctes.append({
      'name': cte.group(2).strip('"`'), 'written': cte.group(2), 'text': understudy.filled(cte.group(1), parsed.groups),
      'body': none if cte.group(3) | trim else parsed.groups[cte.group(4) | int],
    }) %}
    {% set rest.text = rest.text[cte.group(0) | length:] %}
    {% if not cte.group(5) %}
      {% break %}
    {% endif %}
  {% endfor %}
  {{ return(dict(query, final=rest.text)) }}
{% endmacro %}

{# Those of `names` that stand in the code as a whole word, in any case. #}
{% macro mentioned(names, code) %}
  {% set found = [] %}
  {% set lowered = code | lower %}
  {% for name in names if name | lower in lowered and modules.re.search('(?<![\\w$])' ~ modules.re.escape(name | lower) ~ '(?![\\w$])', lowered) %}
    {% do found.append(name) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
