mother(ada,bea). mother(ada,carl). mother(bea,dora). mother(dora,finn).
father(carl,emil). father(emil,gus). father(finn,hana).

parent(X,Y) :- mother(X,Y).
parent(X,Y) :- father(X,Y).
