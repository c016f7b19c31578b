% may_pass(H,V): the vision V is a part of hand H.
{ means(V,1..suspects) } = 1 :- may_pass(_,V).
signals(H,S) :- may_pass(H,V), means(V,S).
:- may_pass(H,_), S = 1..suspects, not signals(H,S).
