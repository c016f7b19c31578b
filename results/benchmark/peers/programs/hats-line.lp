% Hats and guesses are digits in base `colours`. Player P hears H, faces the hats W, and K mistakes are spare.
turn(0,0,0..colours**players-1,mistakes).
{ says(P,H,W/colours,0..colours-1) } = 1 :- turn(P,H,W,_), P < players.
turn(P+1,H*colours+G,W/colours,K) :- turn(P,H,W,K), says(P,H,W/colours,G), G = W\colours.
turn(P+1,H*colours+G,W/colours,K-1) :- turn(P,H,W,K), says(P,H,W/colours,G), G != W\colours, K > 0.
:- turn(P,H,W,0), says(P,H,W/colours,G), G != W\colours.
