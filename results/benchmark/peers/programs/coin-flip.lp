% A row of coins is a binary number.
row(0..2**coins-1).
coin(0..coins-1).
{ names(R,C) : coin(C) } = 1 :- row(R).
signals(R^(2**F),C) :- names(R,C), coin(F).
:- row(R), coin(C), not signals(R,C).
