:- modeh(1, review(+order)).
:- modeb(1, prices(+order, -list)).
:- modeb(1, total(+list, -amount)).
:- modeb(1, gteq(+amount, #amount)).

prices(o1, [60,55]).  prices(o2, [130]).  prices(o3, [40,40,45]).
prices(o4, [60,5]).   prices(o5, [85]).   prices(o6, [10,20,30]).
prices(o7, [70,70]).  prices(o8, [15]).

total([], 0).
total([Price|Rest], Sum) :- total(Rest, Others), Sum is Price + Others.

:- begin_in_pos.
review(o1). review(o2). review(o3).
:- end_in_pos.

:- begin_in_neg.
review(o4). review(o5). review(o6).
:- end_in_neg.
