"""The paths that lead to an expected answer, and whether any of them is what the question means.

Nearly every entity can be reached somehow. So the matcher also gives the path that it would take if every relation
led on from every entity. Where that is far likelier than any real way, a fact is missing.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

from ...annotations import Evidence, Hop, Trace, name_key
from ...annotations.trace import Link
from ..answering.linking import support
from ..answering.matcher import Matcher, PathMemory, ScoredHop
from ..answering.run import Run
from ..relation_names import reversed_hop
from .neighbourhood import RADIUS, Hops, Neighbourhood

MEANT = 0.1  # a real way's probability, against that of the path which the question would take if it could
FAR_FETCHED = 0.001  # likewise
UNLINKED = 0.4  # how much a start counts that the run did not link
MAX_STARTS, MAX_RELATIONS, MAX_SCORED = 6, 120, 150


class Way(NamedTuple):
    start: Link
    hops: Hops
    probability: float
    evidence: tuple[Evidence, ...]
    target: str
    missing: Evidence | None = None  # among `evidence`, where the way needs a fact that is not there


class Ways(NamedTuple):
    real: Way | None
    wished: Way | None  # its evidence is empty unless one more fact would complete it
    is_known: bool  # whether the knowledge holds the answer at all
    is_a_near_miss: bool  # the wished path lacks only a fact of a kind that its ends could have

    @property
    def is_meant(self) -> bool:
        return bool(self.real and self.wished and self.real.probability >= MEANT * self.wished.probability)

    @property
    def lacks_a_fact(self) -> bool:
        if self.is_meant or not (self.real and self.wished):
            return not self.real
        is_a_detour = len(self.real.hops) >= max(2, len(self.wished.hops))
        return self.is_a_near_miss or (is_a_detour and self.real.probability < FAR_FETCHED * self.wished.probability)


def likeliest_ways(trace: Trace, expected: Sequence[str], links: Sequence[Link], whole: Run) -> Ways:
    named = whole.knowledge.entities_named([name_key(answer) for answer in expected])
    targets = [entity for entities in named.values() for entity in entities]
    starts = {link: Neighbourhood(whole.retriever, [link.entity]) for link in links}
    end = Neighbourhood(whole.retriever, targets or expected)
    vocabulary = _vocabulary([*starts.values(), end])
    real, wished = [], []
    for link, start in starts.items():
        scorer = _Scorer(Matcher(whole.model, trace.analysis, link.mention), vocabulary)
        meetings = _meetings(start, end)
        onward = {hops[:length] for hops in meetings for length in range(len(hops) + 1)}
        if found := scorer.likeliest(onward.__contains__, meetings.__contains__):
            real.append(Way(link, found[0], link.score * found[1], *_joined(start, end, found[0], *meetings[found[0]])))
        if found := scorer.likeliest(lambda hops: len(hops) <= 2 * RADIUS, bool):
            wished.append(Way(link, found[0], link.score * found[1], (), end.centre[0]))
    best, wish = (max(ways, key=lambda way: way.probability, default=None) for ways in (real, wished))
    is_known = bool(targets or end.onward(()))
    if wish is None:
        return Ways(best, None, is_known, False)
    start = starts[wish.start]
    wish = _completed(wish, start, end)
    fact = wish.missing and wish.missing.fact
    ends = [(fact.head, Hop(fact.relation)), (fact.tail, Hop(fact.relation, True))] if fact else []
    is_a_near_miss = bool(ends) and all(_could_have(entity, hop, whole, (start, end)) for entity, hop in ends)
    return Ways(best, wish, is_known, is_a_near_miss)


def _could_have(entity: str, hop: Hop, whole: Run, neighbourhoods: Sequence[Neighbourhood]) -> bool:
    """Whether it has some relation in common with those nearby that have `hop`."""
    own = whole.retriever.hops_from([entity])
    groups = (
        one.onward(hops)
        for one in neighbourhoods
        for hops in one.paths
        if len(hops) < RADIUS or hops[-1] == reversed_hop(hop)
    )
    return not own or hop in own or any(hop in group and not own.keys().isdisjoint(group) for group in groups)


def possible_starts(trace: Trace, whole: Run) -> list[Link]:
    """The run's links; then those that it would have made unhindered, and the other names in the question."""
    others = [
        Link(entity, mention, min(1.0, support(trace.analysis, mention, [entity])))
        for mention, entities in whole.names.items()
        if mention[1] <= len(trace.analysis.tokens)
        for entity in entities
    ]
    links = {link.entity: link for link in trace.links}
    for link in (*whole.trace.links, *sorted(others, key=lambda link: -link.score)):
        links.setdefault(link.entity, Link(link.entity, link.mention, UNLINKED * link.score))
    return [link for link in links.values() if link.score][:MAX_STARTS]


def _vocabulary(neighbourhoods: Sequence[Neighbourhood]) -> dict[Hop, float]:
    """The nearest relations, both ways round."""
    nearest_first = sorted(((one, hops) for one in neighbourhoods for hops in one.paths[1:]), key=lambda p: len(p[1]))
    trust: dict[Hop, float] = {}
    for neighbourhood, hops in nearest_first:
        for hop in (hops[-1], reversed_hop(hops[-1])):
            trust[hop] = max(trust.get(hop, 0), neighbourhood.onward(hops[:-1])[hops[-1]])
    return dict(islice(trust.items(), 2 * MAX_RELATIONS))


def _meetings(start: Neighbourhood, end: Neighbourhood) -> dict[Hops, tuple[int, str]]:
    """Each path from the start to the end: after how many hops its halves meet, and on which entity."""
    meetings: dict[Hops, tuple[int, str]] = {}
    for out in start.paths:
        for back in end.paths:
            if out and (shared := start.reached(out).keys() & end.reached(back).keys()):
                meetings.setdefault((*out, *_backwards(back)), (len(out), min(shared)))
    return meetings


def _joined(
    start: Neighbourhood, end: Neighbourhood, hops: Hops, middle: int, entity: str
) -> tuple[tuple[Evidence, ...], str]:
    """The evidence in walking order, and the entity that it ends on."""
    back = end.walk(_backwards(hops[middle:]), entity)
    edges = [*start.walk(hops[:middle], entity), *reversed(back)]
    return tuple(edge.evidence for edge in edges), back[0].source if back else entity


def _completed(wish: Way, start: Neighbourhood, end: Neighbourhood) -> Way:
    """With the one fact that would close the gap: where the path breaks off, or else at its end."""
    for place, hop in reversed(list(enumerate(wish.hops))):
        before, after = wish.hops[:place], _backwards(wish.hops[place + 1 :])
        if start.reached(before) and end.reached(after):
            source, target = min(start.reached(before)), min(end.reached(after))
            missing, back = Evidence(hop.fact(source, target)), end.walk(after, target)
            evidence = (*(e.evidence for e in start.walk(before, source)), missing, *(e.evidence for e in back[::-1]))
            return wish._replace(evidence=evidence, target=back[0].source if back else target, missing=missing)
    return wish


def _backwards(hops: Iterable[Hop]) -> Hops:
    return tuple(map(reversed_hop, hops))[::-1]


class _Scorer:
    """The matcher, on relations alone. Every one of `vocabulary` is on offer at every step."""

    def __init__(self, matcher: Matcher, vocabulary: Mapping[Hop, float]) -> None:
        self._matcher, self._vocabulary = matcher, vocabulary
        self._scored: dict[Hops, tuple[list[ScoredHop], float]] = {}

    def likeliest(self, may_take: Callable[[Hops], bool], may_end: Callable[[Hops], bool]) -> tuple[Hops, float] | None:
        """A best-first search, so the first path to end is the likeliest."""
        order: Iterator[int] = count()
        waiting: list[tuple[float, int, Hops, PathMemory | None, bool]] = [(-1.0, next(order), (), None, False)]
        best = None
        for _ in range(MAX_SCORED):
            if not waiting:
                break
            chance, _, hops, memory, has_ended = heapq.heappop(waiting)
            if has_ended:
                return hops, -chance
            if hops not in self._scored:
                self._scored[hops] = self._matcher.score(memory, self._vocabulary)
            scored, ending = self._scored[hops]
            if may_end(hops):
                heapq.heappush(waiting, (chance * ending, next(order), hops, None, True))
                best = best if best and best[1] >= -chance * ending else (hops, -chance * ending)
            for hop, (probability, _, after) in zip(self._vocabulary, scored, strict=True):
                if may_take((*hops, hop)):
                    heapq.heappush(waiting, (chance * probability, next(order), (*hops, hop), after, False))
        return best
