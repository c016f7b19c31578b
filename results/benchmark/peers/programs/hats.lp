% wears(W,P,V,H): in world W, player P has the view V and the hat H.
{ guess(P,V,0..colours-1) } = 1 :- wears(_,P,V,_).
saved(W) :- wears(W,P,V,H), guess(P,V,H).
:- wears(W,_,_,_), not saved(W).
