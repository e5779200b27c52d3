"""Coverage and gain. Coverage is kept per path, so that one path does not use up a word for another."""

from collections import defaultdict
from collections.abc import Iterable

from ...annotations.trace import Gain, Match
from .paths import Path, in_sight
from .queues import Queues

FAINT = 0.05  # of a hop's score
ENOUGH = 0.25  # of what falls on the hop's best item


class Coverage:
    def __init__(self, queues: Queues) -> None:
        self.queues = queues
        self._named: dict[Path, frozenset[int]] = {}

    def matches(self, path: Path) -> list[Match]:
        """How the last hop's score falls on the question's items, most first."""
        shares: dict[int, float] = defaultdict(float)
        for item, share in zip(self.queues.item_of_token, [] if path.spread is None else path.spread, strict=False):
            if item is not None:
                shares[item] += share
        matches = [Match(item, round(float(share), 3)) for item, share in shares.items() if share >= FAINT]
        return sorted(matches, key=lambda match: -match.score)

    def named_by(self, path: Path) -> frozenset[int]:
        """The items that the path's start and hops reach. A question word is reached only by ending."""
        if path not in self._named:
            if path.parent is None:
                reached = {self.queues.item_at[path.link.mention]} if path.link.mention else set()
            else:
                reached: set[int | None] = set(self.named_by(path.parent))
                fresh = [match for match in self.matches(path) if match.entry not in reached | self.queues.asking]
                reached |= {match.entry for match in fresh if match.score >= ENOUGH * fresh[0].score}
                if path.condition:
                    reached |= {
                        self.queues.item_of_token[i] for i in range(*path.condition.tokens)
                    } - self.queues.asking
            self._named[path] = frozenset(item for item in reached if item is not None)
        return self._named[path]

    def of(self, path: Path, threshold: float) -> frozenset[int]:
        """Items and links. The question word is among them if the path plausibly ends here."""
        return self.queues.covered_by(self.named_by(path) | (self.queues.asking if path.ending >= threshold else set()))

    def gain(self, candidate: Path, threshold: float) -> Gain:
        """What visiting `candidate` would add to its path's coverage, at best. An implausible path reaches nothing."""
        before = self.queues.covered_by(self.named_by(candidate.parent)) if candidate.parent else frozenset()
        gains = [
            self.queues.weigh(self.of(path, threshold) - before)
            for path in in_sight(candidate)
            if path.opened and path.outlook >= threshold
        ]
        return max(gains, key=lambda gain: gain.total, default=Gain())

    def of_run(self, visited: Iterable[Path], threshold: float) -> float:
        """The coverage of each start's best visited path, joined."""
        by_start = defaultdict(list)
        for path in visited:
            by_start[path.link].append(self.of(path, threshold))
        best = [max(options, key=lambda entries: self.queues.weigh(entries).total) for options in by_start.values()]
        items = {index for entries in best for index in entries if not self.queues.entries[index].ends}
        return self.queues.weigh(self.queues.covered_by(items)).total
