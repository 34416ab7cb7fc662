{#
  SQL: `as_text` of a float, by arithmetic, for the warehouses that cannot be told how many digits to
  print. Should the logarithm land on the wrong side of a power of ten, the digits round to the same
  number. The bounds are where twelve digits round up to 1e-10 and 1e15.
#}
{% macro float_text(value, precision) %}
  {% set dialect = understudy.dialect() %}
  {% set size = 'abs(' ~ value ~ ')' %}
  {% set shift = 'cast(floor(ln(nullif(' ~ size ~ ', 0)) / 2.302585092994046e0) - 11 as integer)' %}
  {# In two halves, as one factor could overflow. #}
  {% set half = 'power(cast(10 as ' ~ dialect.double ~ '), ' ~ shift ~ ' * -5e-1)' %}
  {% set digits = 'cast(cast(round(' ~ value ~ ' * ' ~ half ~ ' * ' ~ half ~ ') as bigint) as ' ~ dialect.text ~ ')' %}
  {% set exact = 'cast(' ~ digits ~ " || 'e' || cast(" ~ shift ~ ' as ' ~ dialect.text ~ ') as decimal(38, 22))' %}
  {% set rounded = exact if precision is none else 'cast(round(' ~ exact ~ ', ' ~ ([precision, 22] | min) ~ ') as decimal(38, 22))' %}
  {% set zeros = 'length(' ~ digits ~ ') - length(rtrim(' ~ digits ~ ", '0'))" %}
  {{ return(
    'case when ' ~ (size ~ ' < 4e-' ~ (precision + 1) if precision is not none else value ~ ' = 0') ~ " then '0'"
    ~ ' when ' ~ size ~ ' >= 9.999999999995e-11 and ' ~ size ~ ' < 9.999999999995e14 then '
    ~ 'rtrim(rtrim(cast(' ~ rounded ~ ' as ' ~ dialect.text ~ "), '0'), '.')"
    ~ ' when ' ~ size ~ ' <= 1.7976931348623157e308 then rtrim(' ~ digits ~ ", '0') || 'e' || cast(" ~ shift ~ ' + ' ~ zeros ~ ' as ' ~ dialect.text ~ ')'
    ~ ' else cast(' ~ value ~ ' as ' ~ dialect.text ~ ') end'
  ) }}
{% endmacro %}
