% The Mulligan and casino games. B and M are Bob's and the Master's first N plays, as binary numbers.
bit(0..1).
plays(0..2**rounds-1).
card(C) :- guessable_holds(_,C).
pick(P) :- told_holds(_,P).

% Told T, the team can get here with K Mulligans in hand.
left(T,0,0,0,K) :- told(T,K).
{ red(T,N,B,M) } :- left(T,N,B,M,_), N < rounds.
left(T,N+1,2*B+1,2*M+1,K) :- left(T,N,B,M,K), red(T,N,B,M).
left(T,N+1,2*B,2*M,K) :- left(T,N,B,M,K), not red(T,N,B,M), N < rounds.
left(T,N+1,2*B+X,2*M+Y,K-1) :- left(T,N,B,M,K), K > 0, N < rounds, bit(X), bit(Y).

affords(T,B,M,Cost) :- left(T,rounds,B,M,K), guessable(_,Cost), Cost <= K.
{ guess(T,B,M,G) : guessable(G,Cost), affords(T,B,M,Cost) } 1 :- left(T,rounds,B,M,_).
named(T,B,C) :- guess(T,B,_,G), guessable_holds(G,C).

% The Master needs a pick that works whatever Bob tells of it.
works(B,C,P) :- plays(B), card(C), pick(P), named(T,B,C) : told_holds(T,P).
:- plays(B), card(C), not works(B,C,_).
