pos(ancestor(ada,bea)).
pos(ancestor(carl,gus)).
pos(ancestor(ada,finn)).
pos(ancestor(ada,hana)).
neg(ancestor(bea,carl)).
neg(ancestor(dora,ada)).
neg(ancestor(emil,finn)).
neg(ancestor(carl,hana)).
