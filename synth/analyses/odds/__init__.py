"""The tables most likely to win a team game, when the adversary picks uniformly at each call."""
