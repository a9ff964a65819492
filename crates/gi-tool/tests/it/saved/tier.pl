target(customers,tier,[id]).
foreign_key(orders,[customer_id],customers,[id]).
foreign_key(orders,[product_id],products,[id]).

'customers.tier'(Customers,Class) :-
    'customers.joined'(Customers,Joined), Joined @>= '2021-01-01',
    aggregate_all(count, (
        'orders.customer_id'(Orders,Customers),
        'orders.product_id'(Orders,Products),
        'products.category'(Products,book)
    ), Count), Count =< 1,
    !, Class = basic.
'customers.tier'(_,gold).
