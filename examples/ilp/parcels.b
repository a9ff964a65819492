:- modeh(1, careful(+parcel)).
:- modeb(*, holds(+parcel, -item)).
:- modeb(1, made_of(+item, #material)).
:- modeb(1, weight(+parcel, -kilos)).
:- modeb(1, gteq(+kilos, #number)).

holds(p1,vase). holds(p1,book). holds(p2,lamp). holds(p3,anvil). holds(p4,stove).
holds(p5,book). holds(p6,spoon). holds(p7,spoon). holds(p7,book). holds(p8,vase).

made_of(vase,glass). made_of(lamp,glass). made_of(book,paper).
made_of(anvil,iron). made_of(stove,iron). made_of(spoon,iron).

weight(p1,2.5). weight(p2,1.0). weight(p3,40.0). weight(p4,28.0).
weight(p5,1.5). weight(p6,0.5). weight(p7,12.0). weight(p8,0.8).
