{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='order_date') }}

select
    order_date,
    count(*) as order_count,
    sum(subtotal + coalesce(shipping, 0)) as revenue,
    max(subtotal) as largest_order
from {{ ref('orders') }}
where stage <> 'void'
{% if is_incremental() %}
    -- The last day that was loaded may have had more orders since.
    and order_date >= (select max(order_date) from {{ this }})
{% endif %}
group by order_date
