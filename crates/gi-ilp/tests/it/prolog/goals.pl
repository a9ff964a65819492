% Goals that must have the same answers for R, in the same order, here and in SWI-Prolog. One a line.
member(R,[a,b,a])
append(X,Y,[1,2]), R = X-Y
append([[1],[],[2,3]],R)
select(X,[1,2,3],Y), R = X-Y
select(b,[a,b,b],x,R)
selectchk(b,[a,b,b],R)
permutation([1,2,3],R)
permutation(R,[1,2,3])
nth0(I,[a,b],X), R = I-X
nth1(2,R,x,[a,b])
nth1(0,[a],R)
last([1,2,3],R)
reverse([1,2,3],R)
delete([a,b,a],a,R)
flatten([a,[b,[c,[]]],d],R)
numlist(2,5,R)
nextto(X,Y,[1,2,3]), R = X-Y
length(L,2), L = [a,b], R = L
length([a|b],R)
sum_list([1,2.5],R)
max_list([1,3,2],R)
min_list([],R)
max_member(R,[a,f(x),3])
msort([b,1,2.0,a,f(x),"s",[1],1.0,g(a,b),1],R)
msort([b,[],'A',a],R)
sort([c,a,b,a],R)
sort(0,@>=,[1,3,2,3],R)
sort(1,@>,[1-a,2-b,1-c],R)
keysort([b-1,a-2,b-0],R)
predsort([O,X,Y]>>compare(O,Y,X),[1,3,2,3],R)
list_to_set([b,a,b,1,1.0],R)
subtract([1,2,3,2],[2],R)
intersection([1,2,3],[3,1],R)
union([1,2,3],[3,4],R)
ord_union([a,c],[b,c],R)
pairs_keys_values(R,[a,b],[1,2])
maplist(succ,[1,2],R)
maplist([X,Y]>>(Y is X*X),[1,2,3],R)
foldl([X,A,B]>>(B is A+X),[1,2,3],0,R)
include([X]>>(X > 1),[1,2,3],R)
partition([X]>>(X > 1),[1,2,3],I,E), R = I-E
between(1,3,R)
succ(R,0)
succ(R,4)
succ(a,R)
plus(2,R,5)
member(X,[7,-7]), member(Y,[2,-2]), member(E,[X//Y,X mod Y,X rem Y,X div Y,X/Y]), R is E
member(E,[4/2,2**3,2** -1,2^3,2.0^2,0^0,min(1,2.0),max(1,2.0),abs(-3),sign(-2.5)]), R is E
member(E,[round(2.5),round(-2.5),truncate(-2.7),ceiling(2.1),floor(-2.1),integer(2.5),float(2)]), R is E
member(E,[5>>1,1<<4,6/\3,6\/3,6 xor 3,\ 5,gcd(12,18),msb(9),sqrt(16),1_000,0'a,0x1f]), R is E
R is 2^(-1)
member(X,[7,-7,2.5]), member(Y,[2,-2]), catch(R is X mod Y + X // Y * X - Y,_,R = none)
X = 0, R is 1 // X
R is 1/0
R is foo+1
R is _+1
1 =:= 1.0, 1 \== 1.0, R = yes
member(R,[1,2,3]), R > 1, !
( member(R,[1,2]) ; R = 3 )
( member(R,[1,2]) -> true ; R = 3 )
( member(R,[1,2]) *-> true ; R = 3 )
member(R,[1,2]), \+ ( member(X,[1,2]), !, X = R )
member(R,[1,2]), call(!)
G = ( member(R,[1,2]), ! ; R = 3 ), call(G)
once(member(R,[1,2]))
forall(member(X,[1,2]),X > 0), R = yes
findall(X-Y,( member(X,[1,2]), member(Y,[a,b]) ),R)
bagof(X,member(X-K,[1-b,2-a,3-b]),L), R = K-L
setof(X,K^member(X-K,[3-b,2-a,3-c]),R)
setof(X,member(X,[]),R)
aggregate_all(count,member(_,[a,b]),R)
aggregate_all(max(X),member(X,[1,3,2]),R)
aggregate_all(max(X,W),member(X-W,[1-a,3-b,3-c]),R)
aggregate_all(sum(X),member(X,[]),R)
catch(throw(ball),R,true)
catch(_ is 1/0,error(E,_),R = E)
catch(member(R,[1,2]),_,true)
catch(catch(throw(a),b,R = inner),a,R = outer)
f(a,b) =.. R
R =.. [g,1]
functor([a],N,A), R = N/A
arg(I,f(a,b),X), R = I-X
copy_term(f(X,X),f(a,R))
compare(R,1,1.0)
dif(R,a), member(R,[a,b])
member(R,[[],a,"s",1,f(x)]), atom(R)
member(R,[[],a,"s",1,f(x)]), atomic(R)
atom_codes(abc,R)
atom_chars(R,['1',a])
atom_length(123,R)
atom_number('3.5',R)
atom_number(abc,R)
atom_concat(X,Y,ab), R = X-Y
sub_atom(abc,B,2,_,S), R = B-S
atomic_list_concat(R,'_',a_b__c)
atomic_list_concat([a,1,"s"],R)
number_codes(R,"42")
upcase_atom(ab,R)
R #= 3*4+1
7 #= R+2
12 #= 3*R
member(R,[1,2,3]), R #< 3, R #\= 1
member(R,[0,2,9]), R in 1..5
all_different([1,2,1]), R = yes
member(E,[float_integer_part(3),float_fractional_part(3),asinh(0),acosh(1),atanh(0)]), R is E
member(N,[0,1,2,3]), arg(N,f(a,b),R)
arg(-1,f(a),R)
member(R,[ab,"ab",ba]), atom_string(ab,R)
