"""Games of chance between players who each have a payoff."""
