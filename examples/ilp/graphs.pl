h :- edge(a,b), edge(b,c), edge(c,a).
h :- edge(a,b), edge(b,a), edge(b,c).
h :- edge(a,a).
