{# The clock under `now=`, in SQL and in Jinja. #}

{% macro with_frozen_clock(code, now) %}
  {% set frozen = namespace(code=code) %}
  {% for pattern, value in understudy.frozen_clock(now) %}
    {# Quoted names and aliases are matched too, and put back, so that only a call is replaced. #}
    {% set parts = modules.re.split('(?i)("[^"]*"|`[^`]*`|(?:\\bas\\s+|\\.)(?!now\\b)\\w+)|(?<![\\w$.])(?:pg_catalog\\.)?(?:' ~ pattern ~ ')(?:(?<=\\()|(?![\\w$]))', frozen.code) %}
    {% set text %}{% for part in parts %}{{ value if loop.index0 is odd and not part else part }}{% endfor %}{% endset %}
    {% set frozen.code = text %}
  {% endfor %}
  {{ return(frozen.code) }}
{% endmacro %}

{# `now` as a Python datetime in UTC. #}
{% macro frozen_instant(now) %}
  {% set moment = modules.datetime.datetime.fromisoformat(now) %}
  {{ return(moment.astimezone(modules.pytz.utc) if moment.tzinfo else moment.replace(tzinfo=modules.pytz.utc)) }}
{% endmacro %}

{% macro frozen_datetime_now(tz=none) %}
  {{ return(run_started_at.astimezone(tz) if tz else run_started_at.replace(tzinfo=none)) }}
{% endmacro %}

{% macro frozen_datetime_utcnow() %}{{ return(understudy.frozen_datetime_now()) }}{% endmacro %}

{% macro frozen_datetime_today() %}{{ return(understudy.frozen_datetime_now()) }}{% endmacro %}

{% macro frozen_date_today() %}{{ return(run_started_at.date()) }}{% endmacro %}
