% A cycle of three, and a node with a way out and a way back.
h :- edge(X,Y), edge(Y,Z), edge(Z,X).
h :- edge(X,Y), edge(Y,X).
