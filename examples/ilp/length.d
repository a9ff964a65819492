#List: *nil, a, b, ab, ba, aba.
#Item: x, y.
*Size: *0, 1, 2, 3.

*cons(List,Item,List) #--
a,x,nil
b,y,nil
ab,x,b
ba,y,a
aba,x,ba
.
*next(Size,Size)
0,1
1,2
2,3
.
size(List,Size) #-
nil,0
a,1
b,1
ab,2
ba,2
aba,3
.

size
ab,2: +
aba,3: +
ba,1: -
.
