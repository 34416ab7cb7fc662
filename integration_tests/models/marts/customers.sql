with history as (
    select
        customer_id,
        count(*) as order_count,
        min(order_date) as first_order_date,
        max(order_date) as last_order_date,
        sum(case when stage <> 'refunded' then subtotal else 0 end) as lifetime_value
    from {{ ref('orders') }}
    where stage <> 'void'
    group by customer_id
)

select
    customers.customer_id,
    customers.email,
    customers.birth_date < cast('1965-01-01' as date) as gets_senior_offers,
    coalesce(history.order_count, 0) as order_count,
    history.first_order_date,
    history.last_order_date,
    coalesce(history.lifetime_value, 0) as lifetime_value,
    case
        when history.lifetime_value >= 500 and history.order_count >= 3 then 'gold'
        when history.order_count > 1 then 'regular'
        when history.order_count = 1 then 'new'
        else 'prospect'
    end as tier
from {{ ref('stg_customers') }} as customers
left join history on customers.customer_id = history.customer_id
