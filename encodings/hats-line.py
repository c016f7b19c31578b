"""Hats in a line: each sees the hats ahead and hears the guesses behind; all but one must be right."""

# Source: folklore.


def rules(game, players=5, colours=2, mistakes=1):
    hats = tuple(game.adversary(f"hat{i}", range(colours)) for i in range(players))
    return game.then(guess, hats, (), colours, mistakes)


def guess(game, hats, heard, colours, mistakes):
    """The player at the back speaks, and leaves the line."""
    if mistakes < 0 or not hats:
        return mistakes >= 0
    said = game.decide(f"player{len(heard)}", range(colours), ahead=hats[1:], heard=heard)
    return game.then(guess, hats[1:], (*heard, said), colours, mistakes - (said != hats[0]))
