"""The tree of relation paths from the linked entities, grown only where a path is plausible."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from msgspec.structs import replace

from ...annotations import Evidence, Hop, RunInputs, Sentence, name_key
from ...annotations.trace import Link
from ..relation_names import name_words, reversed_hop
from ..runtime.model import Model
from .conditions import Condition, Start
from .matcher import Matcher, PathMemory
from .noun_chains import asked_noun, chained_nouns
from .operators import Group
from .retrieval import MAX_FACTS, TEXT_TRUST, Edge, Retriever
from .term_matcher import TermMatcher

PLAUSIBLE = 0.08  # of the best path's probability
HOPELESS = 0.001
EMPTY = 0.2  # what a path keeps of its probability if it leaves nothing: people mostly ask for what exists
ONLY_WAY = 0.2  # at least, for a start's only hop to a group that a condition can work on: "the oldest town in Marn"
TOO_SOON = 0.05  # what the odds of ending keep, for each noun of a chain that the path has yet to reach
NAMED_NOUNS = 3  # as many as "which country" counts for, where a relation of just that name leads on
LOOK_AHEAD = 2  # relations, the candidate's own included
MAX_OPENED = 40  # paths whose members and onward hops one run fetches, forced ones aside


def path_id(start: str, hops: Sequence[Hop]) -> str:
    """Quoted, so that no two paths share one whatever their names hold."""
    steps = (
        f"{'<' if hop.inverse else '>'}{hop.relation!r}" + (f"[{hop.operator} {hop.operand!r}]" if hop.operator else "")
        for hop in hops
    )
    return " ".join([repr(start), *steps])


@dataclass(eq=False)
class Path:
    """A start and the hops from it. Until it is opened, nothing is known of what it reaches."""

    link: Link
    matcher: Matcher | TermMatcher
    probability: float
    parent: Path | None = None
    hops: tuple[Hop, ...] = ()
    spread: np.ndarray | None = None
    memory: PathMemory | None = None
    opened: bool = False
    banned: bool = False
    edges: list[Edge] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    children: list[Path] = field(default_factory=list)
    ending: float = 0.0  # the probability that this is the whole path
    truncated: bool = False  # some hop on the way reached more than was kept
    group: Group | None = None
    unmet: tuple[Condition, ...] = ()
    avoidable: frozenset[Condition] = frozenset()  # those that some step on the way could have met
    # Of a path whose last step is an operator:
    condition: Condition | None = None
    inputs: list[Evidence] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)

    @cached_property
    def id(self) -> str:
        return path_id(self.link.entity, self.hops)

    def is_on_the_way_to(self, candidate: str) -> bool:
        return f"{candidate} ".startswith(f"{self.id} ")

    @property
    def outlook(self) -> float:
        """The probability of the best whole path through it, counting unopened ones at their best."""
        if self.banned:
            return 0.0
        return max([self.ending, *(child.outlook for child in self.children)]) if self.opened else self.probability

    def lineage(self) -> Iterator[Path]:
        """From the start to itself."""
        if self.parent:
            yield from self.parent.lineage()
        yield self


class PathTree:
    def __init__(
        self, question: Sentence, starts: Sequence[Start], conditions: Sequence[Condition], model: Model,
        retriever: Retriever, inputs: RunInputs,
    ) -> None:  # fmt: skip
        self.question, self.retriever, settings = question, retriever, inputs.settings
        self.max_hops, self.banned = settings.max_hops, set(inputs.candidates_to("ban"))
        self._followed = next(reversed(inputs.candidates_to("follow")), "")
        matcher = partial(Matcher, model) if settings.ranking == "learned" else TermMatcher
        matchers = {mention: matcher(question, mention) for mention in {start.link.mention for start in starts}}
        self.starts = [
            Path(link, matchers[link.mention], link.score, members=list(members), unmet=_besides(link, conditions))
            for link, members in starts
        ]
        self._nouns = {mention: len(chained_nouns(question, mention)) for mention in matchers}
        self._asked, self._opened = asked_noun(question), 0
        if any(start.is_on_the_way_to(self._followed) for start in self.starts):
            for start in self.starts:
                start.probability = float(start.is_on_the_way_to(self._followed))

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
            self._reach(path, path.parent)
        if path.hops and path.hops[-1].operator == "count":
            path.ending = path.probability * _slack(path)
            return
        hops = self.retriever.hops_from(path.members)
        path.group = Group(path.members, list(hops), self.retriever)
        may_go_on = sum(not hop.operator for hop in path.hops) < self.max_hops
        offers = self._offers(path, path.group)
        if len(path.members) != 1:
            path.avoidable |= {condition for conditions in offers.values() for condition in conditions}
        weights = hops | {step: _weight(step, path) for step in offers}
        scored, ends_here = path.matcher.score(path.memory, weights)
        given_up = ends_here * (1 - TOO_SOON ** self._nouns_left(path, hops)) if may_go_on and hops else 0.0
        scale = 1 / max(1 - given_up, 1e-9)  # the hops share what the ending gives up
        path.ending = path.probability * (ends_here - given_up) * scale * _slack(path) * (1 if path.members else EMPTY)
        trusted = [hop for hop, trust in hops.items() if trust == 1]
        for hop, (probability, spread, memory) in zip(weights, scored, strict=True):
            probability *= scale
            if path.parent is None and path.unmet and trusted == [hop] and hop.inverse:
                probability = max(probability, ONLY_WAY)
            if may_go_on or hop.operator:
                child = Path(
                    path.link, path.matcher, path.probability * probability, path, (*path.hops, hop), spread, memory
                )
                self._meet(child, path, offers.get(hop, ()))
                child.banned = child.id in self.banned
                path.children.append(child)
        if path.is_on_the_way_to(self._followed):
            self._steer(path)

    def _steer(self, path: Path) -> None:
        """A path that is to be followed is certain, whatever the matcher makes of it."""
        path.ending, path.unmet = (path.probability, ()) if path.id == self._followed else (0.0, path.unmet)
        for child in path.children:
            child.probability = path.probability * child.is_on_the_way_to(self._followed)

    def _nouns_left(self, path: Path, onward: Mapping[Hop, float]) -> int:
        """One hop may stand for two nouns, as *place of birth* does. And what has a *country* is no country itself."""
        is_offered = any(
            t == 1 and not hop.inverse and hop.relation.lower() == self._asked for hop, t in onward.items()
        )
        is_taken = any(self._asked in map(str.lower, name_words(hop.relation)) for hop in path.hops)
        spelt = sum("of" in name_words(hop.relation) for hop in path.hops)
        return max(NAMED_NOUNS * (is_offered and not is_taken), self._nouns[path.link.mention] - len(path.hops) - spelt)

    def _reach(self, path: Path, parent: Path) -> None:
        if path.condition and parent.group:
            path.edges, path.inputs, path.values = parent.group.outcome(path.hops[-1], path.condition)
        else:
            edges = self.retriever.follow(parent.members, path.hops[-1])
            path.truncated = parent.truncated or len(edges) >= MAX_FACTS
            onward = [edge for edge in edges if edge.target != path.link.entity]
            path.edges = edges if not onward and _may_return(path, parent, edges) else onward
        path.members = list(dict.fromkeys(edge.target for edge in path.edges))
        if path.hops[-1].operator == "count":
            path.members = [str(len(parent.members))]
        elif len(path.members) == 1:  # another mention that the path has come to is no filter
            path.unmet = tuple(c for c in path.unmet if c.kind != "intersection" or path.members[0] not in c.operands)

    def _offers(self, path: Path, group: Group) -> dict[Hop, list[Condition]]:
        """None on part of a hub: its largest or its count would be wrong."""
        offers = defaultdict(list)
        if not path.truncated and (path.parent or len(path.members) > 1):
            for condition in path.unmet:
                for hop in group.offers(condition):
                    offers[hop].append(condition)
        return offers

    def _meet(self, child: Path, parent: Path, conditions: Sequence[Condition]) -> None:
        """An operator meets the condition nearest to the words that named it. A relation meets those that it spells."""
        hop, child.avoidable = child.hops[-1], parent.avoidable
        assert child.spread is not None
        if conditions:
            places = np.arange(len(child.spread))
            nearness = [
                child.spread @ 0.6 ** np.minimum(abs(places - a), abs(places - b + 1))
                for a, b in (c.tokens for c in conditions)
            ]
            met = child.condition = conditions[int(np.argmax(nearness))]
            operand = " and ".join(met.operands) if met.kind == "bound" else "".join(met.operands[:1])
            child.hops = (*parent.hops, replace(hop, operand=operand))
            child.unmet = tuple(condition for condition in parent.unmet if condition != met)
        else:
            spelt = set(name_key(" ".join(name_words(hop.relation))).split()) if parent.unmet else set()
            child.unmet = tuple(
                condition
                for condition in parent.unmet
                if condition.operands or name_key(self.question.text_of(condition.tokens)) not in spelt
            )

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


def _weight(operator: Hop, path: Path) -> float:
    """A lone entity is its own largest, so there "highest" more likely names a relation. And text lists only some."""
    is_from_text = bool(path.edges) and all(edge.evidence.sentence for edge in path.edges)
    measures = operator.operator not in ("with", "without", "except")
    return (0.1 if len(path.members) == 1 else 1.0) * (TEXT_TRUST if is_from_text and measures else 1.0)


def _may_return(path: Path, parent: Path, edges: Sequence[Edge]) -> bool:
    """ "Who acted with X" does not mean X, though "the child of X's mother" may.

    So a path may not come back the way that it went, nor by text, which words one relation in many ways.
    """
    is_retracing = parent.hops[-1:] == (reversed_hop(path.hops[-1]),)
    return not is_retracing and all(edge.evidence.fact for edge in (*parent.edges, *edges))


def _besides(start: Link, conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """A start meets the conditions that its own mention gave rise to."""
    first, last = start.mention or (0, 0)
    return tuple(c for c in conditions if c.tokens[1] <= first or last <= c.tokens[0])


def _slack(path: Path) -> float:
    return math.prod(condition.slack for condition in path.unmet if condition in path.avoidable)
