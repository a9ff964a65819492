% Constraints that can be decided when they are called. None is kept for later.

dif(X, Y) :- X \== Y, ( X \= Y -> true ; '$unsupported'('dif/2 on terms that stay unbound') ).

X #= Y :-
    (   ground(Y) -> '$integer'(Y, N), '$solve'(X, N)
    ;   '$integer'(X, N), '$solve'(Y, N)
    ).
X #\= Y :- '$integer'(X, A), '$integer'(Y, B), A =\= B.
X #< Y :- '$integer'(X, A), '$integer'(Y, B), A < B.
X #> Y :- Y #< X.
X #=< Y :- \+ Y #< X.
X #>= Y :- \+ X #< Y.
X in Domain :- '$must_be_known'(X), '$must'(integer, X), '$within'(Domain, X).
Xs ins Domain :- forall(member(X, Xs), X in Domain).
all_different(Xs) :- '$must_be_known'(Xs), is_set(Xs).
all_distinct(Xs) :- all_different(Xs).

'$within'(Low..High, X) :- !, ( Low == inf -> true ; X #>= Low ), ( High == sup -> true ; X #=< High ).
'$within'(A \/ B, X) :- !, ( '$within'(A, X) -> true ; '$within'(B, X) ).
'$within'(N, X) :- X #= N.

'$must_be_known'(X) :- ( ground(X) -> true ; '$unsupported'('a constraint on unbound variables') ).

'$integer'(E, N) :-
    (   integer(E) -> N = E
    ;   '$must_be_known'(E),
        E =.. [F|Args], Args \== [], memberchk(F, [+,-,*,//,div,mod,rem,min,max,abs,^])
    ->  maplist('$integer', Args, Ns), Plain =.. [F|Ns],
        catch(N is Plain, error(evaluation_error(_),_), fail), integer(N)
    ;   throw(error(domain_error(clpfd_expression,E),_))
    ).

% '$solve'(E, N): E equals N, where E has at most one unknown, under sums and products.
'$solve'(E, N) :- var(E), !, E = N.
'$solve'(E, N) :- ground(E), !, '$integer'(E, N).
'$solve'(A+B, N) :- !, ( ground(B) -> A #= N-B ; B #= N-A ).
'$solve'(A-B, N) :- !, ( ground(B) -> A #= N+B ; B #= A-N ).
'$solve'(-A, N) :- !, A #= -N.
'$solve'(A*B, N) :- ground(A), \+ A #= 0, !, N mod A #= 0, B #= N//A.
'$solve'(A*B, N) :- ground(B), \+ B #= 0, !, '$solve'(B*A, N).
'$solve'(E, _) :- '$must_be_known'(E).
