{#
  z_pr_<branch>_<hash>_<target's schema>[_<custom schema>], or nothing where no branch is named.

  `understudy ci` renders this file before dbt has parsed anything, so it may use only `target`,
  `env_var`, `local_md5` and `modules.re`, and no other macro.
#}
{% macro branch_schema(custom_schema_name=none, branch=none) -%}
  {%- set branch = (branch or env_var('UNDERSTUDY_BRANCH', '')) | string -%}
  {%- if branch -%}
    {%- set words = modules.re.sub('[^a-z0-9]+', '_', branch | lower).strip('_')[:20].strip('_') -%}
    {#- No word may look like the hash, or one branch's prefix could begin another's schemas. -#}
    {%- set words = modules.re.sub('(?<![^_])([0-9a-f]{8})(?![^_])', '\\1x', words) or 'branch' -%}
    {%- set prefix = 'z_pr_' ~ words ~ '_' ~ local_md5(branch)[:8] ~ '_' -%}
    {%- set name = prefix ~ target.schema.removeprefix(prefix) ~ ('_' ~ custom_schema_name | trim if custom_schema_name else '') -%}
    {#- Postgres keeps 63 bytes of a name. -#}
    {%- if name.encode() | length > 63 -%}
      {{ name.encode()[:54].decode(errors='ignore') }}_{{ local_md5(name)[:8] }}
    {%- else -%}
      {{ name }}
    {%- endif -%}
  {%- endif -%}
{%- endmacro %}
