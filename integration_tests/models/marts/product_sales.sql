with sold as (
    select
        items.product_id,
        count(distinct orders.customer_id) as buyers,
        sum(items.quantity) as units,
        sum(items.amount) as revenue
    from {{ ref('stg_order_items') }} as items
    inner join {{ ref('stg_orders') }} as orders on items.order_id = orders.order_id
    where orders.stage = 'complete'
    group by items.product_id
)

select
    products.product_id,
    products.category,
    coalesce(sold.buyers, 0) as buyers,
    coalesce(sold.revenue, 0) as revenue,
    sold.units * products.price - sold.revenue as discounts_given,
    rank() over (
        partition by products.category order by coalesce(sold.revenue, 0) desc
    ) as rank_in_category
from {{ ref('stg_products') }} as products
left join sold on products.product_id = sold.product_id
