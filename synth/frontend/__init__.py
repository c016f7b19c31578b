"""From a user's rules to a game graph: loading, refusing what is not one game, and merging states."""
