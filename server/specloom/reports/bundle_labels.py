"""Names that tell bundles apart in a list."""

from collections import defaultdict
from collections.abc import Sequence

from specloom.model import Result
from specloom.text import paths


def bundle_labels(results: Sequence[Result], names: Sequence[str] = ()) -> list[str]:
    """Each bundle's name, by default its folder's. Namesakes gain the nearest folder that differs: "loans (shop)"."""
    labels = list(names) or [paths.name(result.path) for result in results]
    namesakes = defaultdict(list)
    for index, name in enumerate(labels):
        namesakes[name].append(index)
    for indexes in namesakes.values():
        if len(indexes) > 1:
            for index, place in zip(indexes, _differences([results[each] for each in indexes]), strict=True):
                labels[index] += f" ({place})"
    return labels


def _differences(results: Sequence[Result]) -> list[str]:
    # From the bundle upwards. The format comes last, for two bundles in one folder.
    routes = [[*reversed(result.path.strip("/").split("/")), result.dialect] for result in results]
    # How many bundles the first 1, 2, 3... steps tell apart.
    distinct = [len({tuple(route[: step + 1]) for route in routes}) for step in range(max(map(len, routes)))]
    first, last = distinct.count(1), distinct.index(distinct[-1])
    return ["/".join(reversed(route[first : last + 1])) for route in routes]
