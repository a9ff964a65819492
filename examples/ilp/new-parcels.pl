careful(p9) :- holds(p9,lamp), weight(p9,3.0).
careful(p10) :- holds(p10,book), weight(p10,1.0).
