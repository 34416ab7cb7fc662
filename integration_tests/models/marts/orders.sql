with items as (
    select order_id, sum(quantity) as units, sum(amount) as subtotal
    from {{ ref('stg_order_items') }}
    group by order_id
),

payments as (
    select order_id, sum(amount) as paid, max(updated_at) as last_paid_at
    from {{ ref('stg_payments') }}
    where state = 'settled'
    group by order_id
)

select
    orders.order_id,
    orders.customer_id,
    orders.order_date,
    orders.stage,
    items.units,
    items.subtotal,
    case
        when items.subtotal >= 100 and orders.ship_method = 'standard' then 0
        else {{ dollars('rates.fee_cents') }}
    end as shipping,
    items.subtotal - coalesce(payments.paid, 0) as balance,
    case
        when payments.paid is null then 'unpaid'
        when payments.paid < items.subtotal then 'part paid'
        when payments.paid > items.subtotal then 'overpaid'
        else 'paid'
    end as payment_status,
    payments.last_paid_at
from {{ ref('stg_orders') }} as orders
inner join items on orders.order_id = items.order_id
left join payments on orders.order_id = payments.order_id
left join {{ ref('shipping_rates') }} as rates
    on orders.ship_country = rates.country and orders.ship_method = rates.method
