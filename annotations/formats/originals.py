"""Finding, for a label that is being written, the one that it was read as, with its id and attributes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

Labelled = tuple[Hashable, str]  # a place, and a label


def matched[Original](
    labels: Sequence[Labelled], originals: Iterable[tuple[Labelled, Original]]
) -> list[Original | None]:
    """For each label, the original at its place with its name, or else one there that has been relabelled."""
    left: dict[Hashable, list[tuple[str, Original]]] = defaultdict(list)
    for (place, label), original in originals:
        left[place].append((label, original))
    found: list[Original | None] = [None] * len(labels)
    for must_be_alike in (True, False):
        for index, (place, label) in enumerate(labels):
            if found[index] is None and (here := left.get(place)):
                fitting = next((n for n, one in enumerate(here) if one[0] == label or not must_be_alike), None)
                found[index] = None if fitting is None else here.pop(fitting)[1]
    return found
