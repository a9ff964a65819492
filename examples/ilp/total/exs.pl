pos(total([4],4)).
pos(total([1,2],3)).
pos(total([5,1,3],9)).
pos(total([2,7,2,6],17)).
neg(total([1,2],2)).
neg(total([5,1,3],6)).
