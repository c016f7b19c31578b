% Pans and results are 1, 0 or -1. The first N results, R in base 3, fit coin C with excess weight E.
weighing(N,0..3**N-1) :- N = 0..weighings-1.
{ place(N,R,C,-1..1) } = 1 :- weighing(N,R), C = 1..coins.
:- weighing(N,R), #sum { P,C : place(N,R,C,P) } != 0.
fits(0,0,1..coins,(-1;1)).
fits(N+1,3*R+1+P*E,C,E) :- fits(N,R,C,E), place(N,R,C,P).
:- R = 0..3**weighings-1, 2 { fits(weighings,R,C,E) }.
