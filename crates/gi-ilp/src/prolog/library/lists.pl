% Lists, sets, pairs and higher-order predicates.

member(X, [Y|Ys]) :- '$member'(Ys, X, Y).
'$member'(_, X, X).
'$member'([Y|Ys], X, _) :- '$member'(Ys, X, Y).
memberchk(X, Xs) :- member(X, Xs), !.
append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).
append(Lists, All) :- '$must'(is_list, Lists), '$append_all'(Lists, All).
'$append_all'([], []).
'$append_all'([Xs|Lists], All) :- append(Xs, Rest, All), '$append_all'(Lists, Rest).
prefix(Part, Whole) :- append(Part, _, Whole).
select(X, [X|Xs], Xs).
select(X, [Y|Xs], [Y|Ys]) :- select(X, Xs, Ys).
selectchk(X, Xs, Ys) :- select(X, Xs, Zs), !, Ys = Zs.
select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).
nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).
delete([], _, []).
delete([X|Xs], Y, Zs) :- ( X \= Y -> Zs = [X|Rest] ; Zs = Rest ), delete(Xs, Y, Rest).
last([X], X).
last([_,Y|Ys], X) :- last([Y|Ys], X).
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).
reverse(Xs, Ys) :- '$reverse'(Xs, Ys, [], Ys).
'$reverse'([], [], Ys, Ys).
'$reverse'([X|Xs], [_|Room], Done, Ys) :- '$reverse'(Xs, Room, [X|Done], Ys).
permutation(Xs, Ys) :- ( is_list(Ys) -> same_length(Ys, Xs) ; same_length(Xs, Ys) ), '$permute'(Xs, Ys).
'$permute'([], []).
'$permute'(Xs, [Y|Ys]) :- select(Y, Xs, Rest), '$permute'(Rest, Ys).
flatten(Nested, Flat) :- '$flatten'(Nested, Own, []), Flat = Own.
'$flatten'(X, Flat, Tail) :-
    (   X == [] -> Flat = Tail
    ;   nonvar(X), X = [Y|Ys] -> '$flatten'(Y, Flat, Rest), '$flatten'(Ys, Rest, Tail)
    ;   Flat = [X|Tail]
    ).
numlist(Low, High, Ns) :- '$must'(integer, High), Low =< High, findall(N, between(Low, High, N), Ns).

nth0(N, Xs, X) :- '$nth'(0, N, Xs, X, _).
nth1(N, Xs, X) :- '$nth'(1, N, Xs, X, _).
nth0(N, Xs, X, Rest) :- '$nth'(0, N, Xs, X, Rest).
nth1(N, Xs, X, Rest) :- '$nth'(1, N, Xs, X, Rest).
'$nth'(First, N, Xs, X, Rest) :-
    (   var(N) -> '$places'(Xs, First, N, X, Rest)
    ;   integer(N), N >= 0 -> N >= First, Skip is N-First, '$at'(Skip, Xs, X, Rest)
    ;   throw(error(type_error(nonneg,N),_))
    ).
'$places'([X|Xs], N, N, X, Xs).
'$places'([Y|Xs], K, N, X, [Y|Rest]) :- L is K+1, '$places'(Xs, L, N, X, Rest).
'$at'(N, [Y|Xs], X, Rest) :-
    ( N == 0 -> X = Y, Rest = Xs ; M is N-1, Rest = [Y|More], '$at'(M, Xs, X, More) ).

sum_list(Xs, Sum) :- '$sum'(Xs, 0, Sum).
sumlist(Xs, Sum) :- '$sum'(Xs, 0, Sum).
'$sum'([], Sum, Sum).
'$sum'([X|Xs], A, Sum) :- B is A+X, '$sum'(Xs, B, Sum).
max_list([X|Xs], Max) :- '$max'(Xs, X, Max).
'$max'([], Max, Max).
'$max'([X|Xs], A, Max) :- B is max(A,X), '$max'(Xs, B, Max).
min_list([X|Xs], Min) :- '$min'(Xs, X, Min).
'$min'([], Min, Min).
'$min'([X|Xs], A, Min) :- B is min(A,X), '$min'(Xs, B, Min).
max_member(Max, Xs) :- msort(Xs, Sorted), last(Sorted, Max).
min_member(Min, Xs) :- msort(Xs, [Min|_]).

is_set(Xs) :- is_list(Xs), sort(Xs, Set), same_length(Xs, Set).
list_to_set(Xs, Set) :-
    '$must'(is_list, Xs), '$numbered'(Xs, 0, Pairs), sort(1, @<, Pairs, Firsts),
    sort(2, @<, Firsts, Ordered), pairs_keys(Ordered, Set).
'$numbered'([], _, []).
'$numbered'([X|Xs], N, [X-N|Ps]) :- M is N+1, '$numbered'(Xs, M, Ps).
subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).
subtract([], _, []).
subtract([X|Xs], Ys, Zs) :- ( memberchk(X, Ys) -> Zs = Rest ; Zs = [X|Rest] ), subtract(Xs, Ys, Rest).
intersection([], _, []).
intersection([X|Xs], Ys, Zs) :-
    ( memberchk(X, Ys) -> Zs = [X|Rest] ; Zs = Rest ), intersection(Xs, Ys, Rest).
union(Xs, Ys, Zs) :- subtract(Xs, Ys, Own), append(Own, Ys, Zs).
list_to_ord_set(Xs, Set) :- sort(Xs, Set).
ord_memberchk(X, Set) :- member(Y, Set), X == Y, !.
ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).
ord_union(Xs, Ys, Set) :- append(Xs, Ys, All), sort(All, Set).
ord_add_element(Xs, X, Set) :- sort([X|Xs], Set).
ord_del_element(Xs, X, Set) :- ord_subtract(Xs, [X], Set).
ord_subtract(Xs, Ys, Set) :- exclude('$in_set'(Ys), Xs, Set).
ord_intersection(Xs, Ys, Set) :- include('$in_set'(Ys), Xs, Set).
'$in_set'(Set, X) :- ord_memberchk(X, Set).

pairs_keys_values([], [], []).
pairs_keys_values([K-V|Ps], [K|Ks], [V|Vs]) :- pairs_keys_values(Ps, Ks, Vs).
pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
maplist(_, [], [], []).
maplist(G, [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, X, Y, Z), maplist(G, Xs, Ys, Zs).
maplist(_, [], [], [], []).
maplist(G, [W|Ws], [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, W, X, Y, Z), maplist(G, Ws, Xs, Ys, Zs).
foldl(_, [], A, A).
foldl(G, [X|Xs], A, C) :- call(G, X, A, B), foldl(G, Xs, B, C).
foldl(_, [], [], A, A).
foldl(G, [X|Xs], [Y|Ys], A, C) :- call(G, X, Y, A, B), foldl(G, Xs, Ys, B, C).
include(G, Xs, In) :- partition(G, Xs, In, _).
exclude(G, Xs, Out) :- partition(G, Xs, _, Out).
partition(_, [], [], []).
partition(G, [X|Xs], In, Out) :-
    (   call(G, X) -> In = [X|Rest], partition(G, Xs, Rest, Out)
    ;   Out = [X|Rest], partition(G, Xs, In, Rest)
    ).

predsort(G, Xs, Sorted) :-
    length(Xs, N),
    (   N < 2 -> Sorted = Xs
    ;   Half is N//2, length(Front, Half), append(Front, Back, Xs),
        predsort(G, Front, As), predsort(G, Back, Bs), '$merge'(As, Bs, G, Sorted)
    ), !.
'$merge'([], Bs, _, Bs).
'$merge'([A|As], [], _, [A|As]).
'$merge'([A|As], [B|Bs], G, Merged) :-
    call(G, Order, A, B), !,
    (   Order == (<) -> Merged = [A|Rest], '$merge'(As, [B|Bs], G, Rest)
    ;   Order == (>) -> Merged = [B|Rest], '$merge'([A|As], Bs, G, Rest)
    ;   Order == (=), '$merge'([A|As], Bs, G, Merged)
    ).

% Lambdas, as in library(yall): Parameters>>Body is copied before each call, apart from Free/.
'>>'(Ps, G, A) :- '$lambda'(Ps, G, [A]).
'>>'(Ps, G, A, B) :- '$lambda'(Ps, G, [A,B]).
'>>'(Ps, G, A, B, C) :- '$lambda'(Ps, G, [A,B,C]).
'>>'(Ps, G, A, B, C, D) :- '$lambda'(Ps, G, [A,B,C,D]).
'$lambda'(Ps0, G0, Args) :-
    copy_term(Ps0-G0, Ps1-G),
    ( Ps0 = Free/_ -> Ps1 = Free/Ps ; Ps = Ps1 ),
    append(Ps, Extra, Args), !, apply(G, Extra).
