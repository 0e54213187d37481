"""Walks of a directed graph, given as each node's successors."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

N = TypeVar("N", bound=Hashable)
_MOST_CYCLES = 20  # Each search is linear, and nobody with more cycles gains from hearing of them.


def ways_from(start: N, graph: Mapping[N, Iterable[N]]) -> dict[N, list[N]]:
    """Each node that can be reached, with the shortest way to it. Both ends are part of a way."""
    ways, pending = {start: [start]}, [start]
    for node in pending:
        for following in graph.get(node, ()):
            if following not in ways:
                ways[following] = [*ways[node], following]
                pending.append(following)
    return ways


def cycles(graph: Mapping[N, Iterable[N]]) -> Iterator[list[N]]:
    """Cycles that share no node."""
    for _ in range(_MOST_CYCLES):
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle: list[N] = error.args[1][:0:-1]
        yield cycle
        graph = {node: following for node, following in graph.items() if node not in cycle}


def ordered_with(arrows: Mapping[Hashable, Sequence[Hashable]], bits: Mapping[N, int]) -> dict[N, int]:
    """For each node with a bit, the bits of all before and after it. An arrow that closes a loop is only a retry."""
    fed = {sink for sinks in arrows.values() for sink in sinks}
    finished: dict[Hashable, int] = {}
    seen: set[Hashable] = set()
    for root in [*(node for node in arrows if node not in fed), *bits]:
        stack = [] if root in seen else [(root, iter(arrows.get(root, ())))]
        seen.add(root)
        while stack:
            following = next((node for node in stack[-1][1] if node not in seen), None)
            if following is None:
                finished[stack.pop()[0]] = len(finished)
            else:
                seen.add(following)
                stack.append((following, iter(arrows.get(following, ()))))
    forward = [(node, sink) for node in finished for sink in arrows.get(node, ()) if finished[sink] < finished[node]]
    later: dict[Hashable, int] = defaultdict(int, bits.items())
    earlier = later.copy()
    for node, sink in forward:
        later[node] |= later[sink]
    for node, sink in reversed(forward):
        earlier[sink] |= earlier[node]
    return {node: later[node] | earlier[node] for node in bits}
