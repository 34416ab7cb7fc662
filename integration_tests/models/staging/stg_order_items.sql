select
    order_id,
    line_number,
    product_id,
    quantity,
    quantity >= 10 as is_bulk,
    {{ dollars('unit_price_cents * quantity * (100 - coalesce(discount_percent, 0)) / 100.0') }} as amount
from {{ source('raw', 'order_items') }}
where quantity > 0
