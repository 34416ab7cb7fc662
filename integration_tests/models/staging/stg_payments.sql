with messages as (
    select
        *,
        row_number() over (partition by id order by sent_at desc) as recency
    from {{ source('raw', 'payments') }}
)

select
    id as payment_id,
    order_id,
    method,
    state,
    {{ dollars('amount_cents') }} as amount,
    sent_at as updated_at
from messages
where recency = 1
