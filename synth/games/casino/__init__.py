"""The casino game: the Mulligan game with no cards, solved by counting histories."""
