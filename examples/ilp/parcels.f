careful(p1).
careful(p2).
careful(p3).
careful(p4).
careful(p8).
