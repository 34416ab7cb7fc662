select
    id as order_id,
    customer_id,
    case
        when status in ('placed', 'shipped') then 'open'
        when status = 'delivered' then 'complete'
        when status in ('returned', 'lost') then 'refunded'
        else 'void'
    end as stage,
    status = 'placed' as awaits_shipping,
    ship_country,
    ship_method,
    ordered_at,
    cast(ordered_at as date) as order_date
from {{ source('raw', 'orders') }}
where not is_test
