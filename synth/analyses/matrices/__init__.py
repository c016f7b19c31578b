"""Zero-sum games given as a payoff matrix."""
