select
    order_id,
    customer_id,
    row_number() over (partition by customer_id order by order_date, order_id) as order_number,
    order_date - lag(order_date) over (
        partition by customer_id order by order_date, order_id
    ) as days_since_last_order,
    sum(subtotal) over (
        partition by customer_id order by order_date, order_id
        rows between unbounded preceding and current row
    ) as spent_so_far
from {{ ref('orders') }}
where customer_id is not null and stage in ('open', 'complete')
