"""What lies within two hops of some entities, by the relations that lead there."""

from collections.abc import Sequence

from ...annotations import Hop
from ..answering.retrieval import Edge, Retriever

Hops = tuple[Hop, ...]
RADIUS = 2
MAX_FOLLOWED = 250  # hops
MAX_FACTS = 1500  # of one hop


class Neighbourhood:
    def __init__(self, retriever: Retriever, centre: Sequence[str]) -> None:
        self._retriever, self.centre = retriever, list(centre)
        # For each path: the entities that it reaches, and an edge into each.
        self._reached: dict[Hops, dict[str, Edge | None]] = {(): dict.fromkeys(centre)}
        self._onward: dict[Hops, dict[Hop, float]] = {}
        self.paths: list[Hops] = [()]
        for hops in self.paths:  # it grows meanwhile
            if len(hops) < RADIUS:
                self.paths += [(*hops, hop) for hop in self.onward(hops)][: MAX_FOLLOWED - len(self.paths)]

    def onward(self, hops: Hops) -> dict[Hop, float]:
        """Each with how far it can be trusted."""
        if hops not in self._onward:
            self._onward[hops] = self._retriever.hops_from(list(self.reached(hops)))
        return self._onward[hops]

    def reached(self, hops: Hops) -> dict[str, Edge | None]:
        """By any path, however long. None leads back to the centre."""
        if hops not in self._reached:
            is_there = hops[-1] in self.onward(hops[:-1])
            edges = self._retriever.follow(list(self.reached(hops[:-1])), hops[-1], MAX_FACTS) if is_there else []
            self._reached[hops] = {edge.target: edge for edge in edges[::-1] if edge.target not in self.centre}
        return self._reached[hops]

    def walk(self, hops: Hops, entity: str) -> list[Edge]:
        """From the centre to `entity`, which `hops` reach."""
        edge = self.reached(hops)[entity]
        return [*self.walk(hops[:-1], edge.source), edge] if edge else []
