select
    id as customer_id,
    full_name,
    lower(email) as email,
    birth_date,
    coalesce(country, 'unknown') as country,
    signed_up_at
from {{ source('raw', 'customers') }}
where not is_deleted
    and lower(email) not like '%@shop.example'  -- staff accounts
