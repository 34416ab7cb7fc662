select
    orders.order_id,
    customers.email,
    current_date - orders.order_date as days_waiting
from {{ ref('stg_orders') }} as orders
inner join {{ ref('stg_customers') }} as customers on orders.customer_id = customers.customer_id
where orders.awaits_shipping
    and (
        current_date - orders.order_date > {{ var('days_to_ship') }}
        or orders.ship_method = 'express'
    )
