"""The tree of relation paths from the linked entities, grown only where a path is plausible."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...annotations import Hop, Sentence
from ...annotations.trace import Link
from ..runtime.model import Model
from .matcher import Matcher, PathMemory
from .retrieval import Edge, Retriever

PLAUSIBLE = 0.08  # of the best path's probability
HOPELESS = 0.001
LOOK_AHEAD = 2  # relations, the candidate's own included
MAX_OPENED = 40  # paths whose members and onward hops one run fetches, forced ones aside


@dataclass(eq=False)
class Path:
    """A start and the hops from it. Until it is opened, nothing is known of what it reaches."""

    link: Link
    matcher: Matcher
    probability: float
    parent: "Path | None" = None
    hops: tuple[Hop, ...] = ()
    spread: np.ndarray | None = None
    memory: PathMemory | None = None
    opened: bool = False
    banned: bool = False
    edges: list[Edge] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    children: list["Path"] = field(default_factory=list)
    ending: float = 0.0  # the probability that this is the whole path

    @cached_property
    def id(self) -> str:
        """Quoted, so that no two paths share one whatever their names hold."""
        return " ".join([repr(self.link.entity), *(f"{'<' if h.inverse else '>'}{h.relation!r}" for h in self.hops)])

    @property
    def outlook(self) -> float:
        """The probability of the best whole path through it, counting unopened ones at their best."""
        if self.banned:
            return 0.0
        return max([self.ending, *(child.outlook for child in self.children)]) if self.opened else self.probability

    def lineage(self) -> Iterator["Path"]:
        """From the start to itself."""
        if self.parent:
            yield from self.parent.lineage()
        yield self


class PathTree:
    def __init__(
        self, question: Sentence, links: Sequence[Link], model: Model, retriever: Retriever, max_hops: int,
        banned: frozenset[str],
    ) -> None:  # fmt: skip
        self.retriever, self.max_hops, self.banned = retriever, max_hops, banned
        matchers = {mention: Matcher(model, question, mention) for mention in {link.mention for link in links}}
        self.starts = [Path(link, matchers[link.mention], link.score, members=[link.entity]) for link in links]
        self._opened = 0

    @property
    def threshold(self) -> float:
        """The probability that makes a path plausible."""
        return max(HOPELESS, PLAUSIBLE * max((start.outlook for start in self.starts), default=0))

    def open(self, path: Path) -> None:
        if path.opened:
            return
        path.opened = True
        self._opened += 1
        if path.parent:
            edges = self.retriever.follow(path.parent.members, path.hops[-1])
            # "Who else acted with X" does not mean X. Only where nothing else is reached may a path return.
            path.edges = [edge for edge in edges if edge.target != path.link.entity] or edges
            path.members = list(dict.fromkeys(edge.target for edge in path.edges))
        hops = self.retriever.hops_from(path.members)
        scored, ends_here = path.matcher.score(path.memory, hops)
        path.ending = path.probability * ends_here
        if len(path.hops) < self.max_hops:
            for hop, (probability, spread, memory) in zip(hops, scored, strict=True):
                child = Path(
                    path.link, path.matcher, path.probability * probability, path, (*path.hops, hop), spread, memory
                )
                child.banned = child.id in self.banned
                path.children.append(child)

    def look_ahead(self, frontier: Sequence[Path]) -> None:
        """Opens the plausible paths within sight of the frontier, likeliest first."""
        while self._opened < MAX_OPENED:
            unopened = [path for candidate in frontier for path in in_sight(candidate) if not path.opened]
            best = max(unopened, key=lambda path: path.probability, default=None)
            if best is None or best.probability < self.threshold:
                return
            self.open(best)


def in_sight(candidate: Path, relations: int = LOOK_AHEAD) -> Iterator[Path]:
    """The candidate and the paths that go on from it, as far as a run looks ahead."""
    if relations and not candidate.banned:
        yield candidate
        for child in candidate.children:
            yield from in_sight(child, relations - 1)
