{# One CTE of a query as the subject. The CTEs that it does not read are dropped, with their inputs. #}
{% macro cte_query(query, name) %}
  {% set split = understudy.split_query(query.code) %}
  {% set names = split.ctes | map(attribute='name') | list %}
  {% if name | lower not in names | map('lower') %}
    {% do understudy.refuse("The subject has no CTE named '" ~ name ~ "' in its outermost with. " ~ understudy.suggestion(name, names)) %}
  {% endif %}
  {% set chosen = split.ctes[names.index(name) if name in names else (names | map('lower') | list).index(name | lower)] %}

  {% set kept = [chosen] %}
  {% set visible = split.ctes if 'recursive' in split.opening | lower else split.ctes[:split.ctes.index(chosen)] %}
  {% for reader in kept %}
    {% set used = understudy.mentioned(names, reader.text) %}
    {% for cte in visible if cte.name in used and cte not in kept %}
      {% do kept.append(cte) %}
    {% endfor %}
  {% endfor %}
  {% set code = split.opening ~ split.ctes | select('in', kept) | map(attribute='text') | join(',\n') ~ '\nselect * from ' ~ chosen.written %}

  {% set reads = [] %}
  {% for id in query.reads if understudy.step_name(id) in code %}
    {% do reads.append(id) %}
  {% endfor %}
  {{ return(dict(query, sql=understudy.unlexed(code, query.strings), reads=reads, code=code)) }}
{% endmacro %}
