"""Hats on a graph: each sees the neighbours' hats, all guess at once, and one right guess wins."""

# Source: FindStat St001330, the hat guessing number of a graph; Gu, Ido and Przybocki (2020).


def rules(game, players=4, colours=3, graph="cycle"):
    """`graph` is "cycle", "path", "complete", "bipartite", or a list of edges such as [[0, 1], [1, 2]]."""
    hats = tuple(game.adversary(f"hat{i}", range(colours)) for i in range(players))
    return game.then(guess, hats, colours, graph, 0)


def guess(game, hats, colours, graph, player):
    if player == len(hats):
        return False
    seen = {f"hat{other}": hat for other, hat in enumerate(hats) if sees(graph, len(hats), player, other)}
    if game.decide(f"player{player}", range(colours), **seen) == hats[player]:
        return True
    return game.then(guess, hats, colours, graph, player + 1)


def sees(graph, players, one, other):
    match graph:
        case "cycle":
            return one != other and abs(one - other) in (1, players - 1)
        case "path":
            return abs(one - other) == 1
        case "complete":
            return one != other
        case "bipartite":
            return (one < players // 2) != (other < players // 2)
        case tuple() if all(len(edge) == len(set(edge) & set(range(players))) == 2 for edge in graph):
            return (one, other) in graph or (other, one) in graph
    raise ValueError(f"graph is cycle, path, complete, bipartite or pairs of players from 0 to {players - 1}")
