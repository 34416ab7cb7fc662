select
    cast(date_trunc('month', updated_at) as date) as month,
    {%- for method in payment_methods() %}
    sum(case when method = '{{ method }}' then amount else 0 end) as {{ method }}_amount,
    {%- endfor %}
    count(*) as payment_count
from {{ ref('stg_payments') }}
where state = 'settled'
group by 1
