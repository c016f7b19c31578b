% The first N answers, the binary number A, fit item I with L lies to spare.
fits(0,0,1..items,lies).
{ listed(N,A,I) } :- fits(N,A,I,_), N < questions.
fits(N+1,2*A+1,I,L) :- fits(N,A,I,L), listed(N,A,I).
fits(N+1,2*A,I,L) :- fits(N,A,I,L), not listed(N,A,I), N < questions.
fits(N+1,2*A+(0..1),I,L-1) :- fits(N,A,I,L), L > 0, N < questions.
:- A = 0..2**questions-1, #count { I : fits(questions,A,I,_) } > 1.
