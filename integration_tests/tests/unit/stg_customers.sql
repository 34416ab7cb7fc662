{# Rows as dicts and as SQL, and several cases in one file. #}
{% call understudy.unit_test('stg_customers', 'tidies emails and countries') %}
  {{ understudy.mock_source('raw', 'customers', rows=[
    {'id': 1, 'email': 'One@Mail.example', 'country': none, 'is_deleted': false},
  ]) }}
  {{ understudy.expect_rows(rows=[{'email': 'one@mail.example', 'country': 'unknown'}]) }}
{% endcall %}

{% call understudy.unit_test('stg_customers', 'leaves out staff and deleted accounts') %}
  {{ understudy.mock_source('raw', 'customers', sql="
    select 1 as id, 'staff@SHOP.example' as email, false as is_deleted
    union all
    select 2, 'gone@mail.example', true
  ") }}
  {{ understudy.expect_no_rows() }}
{% endcall %}
