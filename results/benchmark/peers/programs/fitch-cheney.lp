% A matching of hands H to ordered rows of cards S.
{ show(H,S) : may_show(H,S) } = 1 :- may_show(H,_).
:- may_show(_,S), 2 { show(H,S) }.
