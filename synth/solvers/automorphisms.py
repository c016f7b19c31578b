"""Finding a model's symmetries with BLISS. Untrusted: `proof.symmetry` checks each one."""

from collections.abc import Hashable

from synth.core.model import Model


def generators(model: Model) -> list[list[list[int]]]:
    """Permutations of the variables that keep the model, each as a list of cycles."""
    found = (_cycles(image) for image in _automorphisms(model))
    return [cycles for cycles in found if cycles]


def _automorphisms(model: Model) -> list[dict[int, int]]:
    """Variables and constraints are vertices. A constraint has one more for each further weight."""
    import igraph

    kinds: list[Hashable] = list(model.highs)
    edges = []
    for terms, bound in dict.fromkeys(model.constraints):
        by_weight: dict[int, list[int]] = {}
        for variable, weight in terms:
            by_weight.setdefault(weight, []).append(variable)
        hub = len(kinds)
        for weight in sorted(by_weight):
            vertex = len(kinds)
            kinds.append((weight, bound if vertex == hub else None))
            edges += [(vertex, variable) for variable in by_weight[weight]]
            if vertex != hub:
                edges.append((hub, vertex))
    colours = {kind: colour for colour, kind in enumerate(dict.fromkeys(kinds))}
    graph = igraph.Graph(n=len(kinds), edges=edges)
    return [
        {variable: image[variable] for variable in range(len(model.highs)) if image[variable] != variable}
        for image in graph.automorphism_group(color=[colours[kind] for kind in kinds])
    ]


def _cycles(image: dict[int, int]) -> list[list[int]]:
    cycles, left = [], dict(image)
    for start in sorted(image):
        cycle, variable = [], start
        while variable in left:
            cycle.append(variable)
            variable = left.pop(variable)
        if cycle:
            cycles.append(cycle)
    return cycles
