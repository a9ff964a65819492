% Control, all-solutions predicates, and the built-ins on terms and text.

true.
otherwise.
fail :- fail.
false :- fail.
! .
repeat.
repeat :- repeat.

% '$call'(Goal, Cut): a cut in Goal goes back to Cut choice points.
'$call'(G, _) :- var(G), !, '$instantiation_error'.
'$call'((A,B), Cut) :- !, '$call'(A, Cut), '$call'(B, Cut).
'$call'(!, Cut) :- !, '$cut'(Cut).
'$call'((A;B), Cut) :- !,
    (   var(A) -> '$instantiation_error'
    ;   A = (If -> Then) -> ( call(If) -> '$call'(Then, Cut) ; '$call'(B, Cut) )
    ;   A = (If *-> Then) -> ( call(If) *-> '$call'(Then, Cut) ; '$call'(B, Cut) )
    ;   ( '$call'(A, Cut) ; '$call'(B, Cut) )
    ).
'$call'((If -> Then), Cut) :- !, ( call(If) -> '$call'(Then, Cut) ).
'$call'((If *-> Then), Cut) :- !, call(If), '$call'(Then, Cut).
'$call'(_:G, Cut) :- !, '$call'(G, Cut).
'$call'(G, _) :- '$plain'(G).

\+ G :- \+ call(G).
not(G) :- \+ call(G).
once(G) :- call(G), !.
ignore(G) :- ( call(G) -> true ; true ).
forall(If, Then) :- \+ ( call(If), \+ call(Then) ).
apply(G, Args) :- Call =.. [call,G|Args], call(Call).
_^G :- call(G).

% Over is unbound just while the goal runs.
catch(G, Ball, Recovery) :-
    '$catch'(Ball, Over),
    ( var(Over) -> call(G), Over = 1 ; call(Recovery) ).

'$tabled'(G) :- '$find_table'(G, T), '$fill'(G, T), '$answers'(T, 0, G).
'$fill'(G, T) :-
    (   '$open_table'(T)
    ->  ( \+ ( '$clauses'(G), '$add_answer'(T, G) ) -> true ; true ),
        ( '$close_table'(T) -> true ; '$fill'(G, T) )
    ;   true
    ).
'$answers'(T, I, G) :- '$get_answer'(T, I, A), ( G = A ; J is I+1, '$answers'(T, J, G) ).

findall(X, G, Xs) :- '$open_bag', ( call(G), '$add_to_bag'(X), fail ; '$close_bag'(Xs) ).
findall(X, G, Xs, Tail) :- findall(X, G, Ys), append(Ys, Tail, Xs).

bagof(X, G0, Xs) :-
    '$quantified'(G0, G, X, Bound),
    term_variables(Bound, Old), term_variables(Old-G, All), append(Old, Free, All),
    (   Free == []
    ->  findall(X, G, Ys), Ys \== [], Xs = Ys
    ;   findall(Free-X, G, Pairs), keysort(Pairs, Sorted), '$bags'(Sorted, Bags),
        member(Free-Xs, Bags)
    ).
'$quantified'(G, G, Bound, Bound) :- var(G), !.
'$quantified'(V^G0, G, Bound0, Bound) :- !, '$quantified'(G0, G, V-Bound0, Bound).
'$quantified'(G, G, Bound, Bound).
'$bags'([], []).
'$bags'([K-X|Pairs], [K-[X|Xs]|Bags]) :- '$bag'(Pairs, K, Xs, Rest), '$bags'(Rest, Bags).
'$bag'([K1-X|Pairs], K, [X|Xs], Rest) :- K1 =@= K, !, K1 = K, '$bag'(Pairs, K, Xs, Rest).
'$bag'(Rest, _, [], Rest).
setof(X, G, Set) :- bagof(X, G, Xs), sort(Xs, Set).

aggregate_all(Spec, G, Result) :-
    '$aggregated'(Spec, X), findall(X, G, Xs), '$aggregate'(Spec, Xs, Result).
aggregate(Spec, G, Result) :-
    '$aggregated'(Spec, X), bagof(X, G, Xs), '$aggregate'(Spec, Xs, Result).
'$aggregated'(Spec, _) :- var(Spec), !, '$instantiation_error'.
'$aggregated'(count, 1) :- !.
'$aggregated'(Spec, X) :- Spec =.. [Name,X], memberchk(Name, [sum,max,min,bag,set]), !.
'$aggregated'(Spec, X-W) :- Spec =.. [Name,X,W], memberchk(Name, [max,min]), !.
'$aggregated'(_, _) :- '$unsupported'('this kind of aggregate').
'$aggregate'(count, Xs, N) :- length(Xs, M), N = M.
'$aggregate'(sum(_), Xs, Sum) :- sum_list(Xs, Sum).
'$aggregate'(bag(_), Xs, Xs).
'$aggregate'(set(_), Xs, Set) :- sort(Xs, Set).
'$aggregate'(max(_), Xs, Max) :- max_list(Xs, M), Max is M.
'$aggregate'(min(_), Xs, Min) :- min_list(Xs, M), Min is M.
'$aggregate'(max(_,_), [P|Ps], max(X,W)) :- foldl('$better'(>), Ps, P, E-W), X is E.
'$aggregate'(min(_,_), [P|Ps], min(X,W)) :- foldl('$better'(<), Ps, P, E-W), X is E.
'$better'(Test, X-V, Y-W, Best) :- ( call(Test, X, Y) -> Best = X-V ; Best = Y-W ).

X \= Y :- \+ X = Y.
X \=@= Y :- \+ X =@= Y.
compare(Order, X, Y) :- ( X == Y -> Order = (=) ; X @< Y -> Order = (<) ; Order = (>) ).
subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Vs), General = Specific, term_variables(Vs, Ws), Vs == Ws ).
arg(N, Term, Arg) :-
    '$must'(compound, Term),
    ( integer(N) -> '$arg'(N, Term, Arg) ; Term =.. [_|Args], nth1(N, Args, Arg) ).
is_list(List) :- '$skip_list'(List, _, End), End == [].

'$must'(Type, X) :-
    (   var(X) -> '$instantiation_error'
    ;   Test =.. [Type,X], '$plain'(Test) -> true
    ;   throw(error(type_error(Type,X),_))
    ).

between(Low, High, X) :-
    ( integer(Low) -> true ; '$must'(integer, Low) ),
    ( ( integer(High) ; High == inf ; High == infinite ) -> true ; '$must'(integer, High) ),
    (   var(X) -> Low =< High, '$count'(Low, High, X)
    ;   ( integer(X) -> true ; '$must'(integer, X) ), Low =< X, X =< High
    ).
'$count'(N, High, X) :- ( N == High -> X = N ; ( X = N ; M is N+1, '$count'(M, High, X) ) ).

plus(X, Y, Z) :- ( var(Z) -> Z is X+Y ; var(Y) -> Y is Z-X ; var(X) -> X is Z-Y ; Z =:= X+Y ).

length(List, N) :-
    '$skip_list'(List, Known, End),
    ( ( var(N) ; integer(N) ) -> true ; '$must'(integer, N) ),
    (   End == [] -> N = Known
    ;   nonvar(End) -> throw(error(type_error(list,List),_))
    ;   var(N) -> '$grow'(End, Known, N)
    ;   N < 0 -> throw(error(domain_error(not_less_than_zero,N),_))
    ;   N >= Known, once('$grow'(End, Known, N))
    ).
'$grow'([], N, N).
'$grow'([_|T], K, N) :- L is K+1, '$grow'(T, L, N).

sort(List, Set) :- msort(List, Sorted), '$distinct'(Sorted, Set).
'$distinct'([], []).
'$distinct'([X|Xs], Set) :-
    ( Xs = [Y|_], X == Y -> '$distinct'(Xs, Set) ; Set = [X|Rest], '$distinct'(Xs, Rest) ).

% A stable sort downwards is a stable sort upwards between two reversals.
sort(Key, Order, List, Sorted) :-
    '$keyed'(List, Key, Pairs),
    (   memberchk(Order, [@<,@=<]) -> keysort(Pairs, Ordered)
    ;   reverse(Pairs, Back), keysort(Back, Up), reverse(Up, Ordered)
    ),
    ( memberchk(Order, [@<,@>]) -> '$first_of_keys'(Ordered, Kept) ; Kept = Ordered ),
    pairs_values(Kept, Sorted).
'$keyed'([], _, []).
'$keyed'([X|Xs], N, [K-X|Ps]) :- ( N == 0 -> K = X ; arg(N, X, K) ), '$keyed'(Xs, N, Ps).
'$first_of_keys'([], []).
'$first_of_keys'([K-X|Ps], Kept) :-
    (   Ps = [L-_|Rest], K == L -> '$first_of_keys'([K-X|Rest], Kept)
    ;   Kept = [K-X|More], '$first_of_keys'(Ps, More)
    ).

phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, _, _) :- var(Body), !, '$instantiation_error'.
phrase((A,B), S0, S) :- !, phrase(A, S0, S1), phrase(B, S1, S).
phrase((A;B), S0, S) :- !, ( phrase(A, S0, S) ; phrase(B, S0, S) ).
phrase({G}, S0, S) :- !, call(G), S0 = S.
phrase(List, S0, S) :- is_list(List), !, append(List, S, S0).
phrase(Name, S0, S) :- call(Name, S0, S).

'$chars'(Text, Chars) :- '$codes'(Text, Codes), '$code_chars'(Codes, Chars).
'$code_chars'([], []).
'$code_chars'([Code|Codes], [Char|Chars]) :- '$atom'([Code], Char), '$code_chars'(Codes, Chars).
'$to_number'(Text, N) :-
    ( '$number'(Text, M) -> N = M ; throw(error(syntax_error(illegal_number),_)) ).
atom_codes(A, Codes) :- ( var(A) -> '$atom'(Codes, A) ; '$codes'(A, Codes) ).
atom_chars(A, Chars) :- ( var(A) -> '$atom'(Chars, A) ; '$chars'(A, Chars) ).
char_code(Char, Code) :- atom_codes(Char, [Code]).
atom_length(A, N) :- '$must'(atomic, A), '$codes'(A, Codes), length(Codes, N).
number_codes(N, Codes) :- ( var(N) -> '$to_number'(Codes, N) ; '$codes'(N, Codes) ).
number_chars(N, Chars) :- ( var(N) -> '$to_number'(Chars, N) ; '$chars'(N, Chars) ).
atom_number(A, N) :- ( var(A) -> '$atom'(N, A) ; '$number'(A, N) ).
name(A, Codes) :-
    ( nonvar(A) -> '$codes'(A, Codes) ; '$number'(Codes, N) -> A = N ; '$atom'(Codes, A) ).
atom_string(A, S) :- ( var(A) -> '$atom'(S, A) ; '$codes'(A, Codes), '$made'('$string', Codes, S) ).
string_to_atom(S, A) :- ( var(S) -> '$string'(A, S) ; '$atom'(S, A) ).
string_chars(S, Chars) :- ( var(S) -> '$string'(Chars, S) ; '$chars'(S, Chars) ).
string_codes(S, Codes) :- ( var(S) -> '$string'(Codes, S) ; '$codes'(S, Codes) ).
string_length(S, N) :- atom_length(S, N).
atom_concat(A, B, C) :- '$concat'('$atom', A, B, C).
string_concat(A, B, C) :- '$concat'('$string', A, B, C).
'$concat'(Make, A, B, C) :-
    ( ( nonvar(C) ; nonvar(A), nonvar(B) ) -> true ; '$instantiation_error' ),
    '$known'(A, As), '$known'(B, Bs), '$known'(C, Cs), append(As, Bs, Cs),
    '$made'(Make, As, A), '$made'(Make, Bs, B), '$made'(Make, Cs, C).
'$known'(Text, Codes) :- ( var(Text) -> true ; '$must'(atomic, Text), '$codes'(Text, Codes) ).
'$made'(Make, Codes, Text) :- ( var(Text) -> call(Make, Codes, Text) ; '$codes'(Text, Codes) ).
sub_atom(A, Before, Length, After, Sub) :- '$sub'('$atom', A, Before, Length, After, Sub).
sub_string(S, Before, Length, After, Sub) :- '$sub'('$string', S, Before, Length, After, Sub).
'$sub'(Make, Text, Before, Length, After, Sub) :-
    '$codes'(Text, Codes), '$known'(Sub, Middle),
    append(Front, Rest, Codes), length(Front, Before),
    append(Middle, Back, Rest), length(Middle, Length), length(Back, After),
    '$made'(Make, Middle, Sub).
atomic_list_concat(Parts, A) :- atomic_list_concat(Parts, '', A).
atomic_list_concat(Parts, Separator, A) :-
    '$codes'(Separator, Gap),
    (   ground(Parts) -> '$join'(Parts, Gap, Codes), '$made'('$atom', Codes, A)
    ;   Gap == [] -> '$instantiation_error'
    ;   '$codes'(A, Codes), '$split'(Codes, Gap, Parts)
    ).
'$join'([], _, []).
'$join'([Part|Parts], Gap, Codes) :-
    '$known'(Part, Own),
    ( Parts == [] -> Codes = Own ; '$join'(Parts, Gap, Rest), append([Own,Gap,Rest], Codes) ).
'$split'(Codes, Gap, [Part|Parts]) :-
    (   append(Own, Rest, Codes), append(Gap, After, Rest)
    ->  '$atom'(Own, Part), '$split'(After, Gap, Parts)
    ;   '$atom'(Codes, Part), Parts = []
    ).

% Output goes nowhere.
nl.
tab(_).
write(_).
writeln(_).
writeq(_).
print(_).
format(_).
format(_, _).

% Aleph's users write these two so often that a task may leave them out.
gteq(X, Y) :- number(X), number(Y), X >= Y.
lteq(X, Y) :- number(X), number(Y), X =< Y.
