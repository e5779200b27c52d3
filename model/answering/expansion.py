"""Subgraph expansion by coverage gain (UTMCQA 3.3.3)."""

import random
from collections.abc import Iterator, Sequence

from ...annotations import RunInputs, Sentence
from ...annotations.trace import Candidate, Gain, Node, Step, StopReason, Verdict
from ..runtime.model import Model
from .conditions import Condition, Start
from .coverage import Coverage
from .paths import Path, PathTree
from .queues import Queues
from .retrieval import Retriever

MAX_SINGLE_ITEMS = 6  # a larger group is one item of the object queue
MAX_SENTENCES_QUEUED = 2  # of one hop
MAX_GAINLESS_KEPT = 25  # candidates of one step in the trace


class Expansion:
    def __init__(
        self, question: Sentence, starts: Sequence[Start], conditions: Sequence[Condition], inputs: RunInputs,
        model: Model, retriever: Retriever,
    ) -> None:  # fmt: skip
        self.settings, self.retriever = inputs.settings, retriever
        self._forced = inputs.candidates_to("force", "follow")
        self.queues = Queues(question, [link.mention for link, _ in starts if link.mention], self.settings)
        self.coverage = Coverage(self.queues)
        self.tree = PathTree(question, starts, conditions, model, retriever, inputs)
        self.visited: list[Path] = []
        self.stop_reason: StopReason | None = None
        self._chance = random.Random(self.settings.seed)
        self._item_of: dict[Path, dict[str, int]] = {}

    def steps(self) -> Iterator[Step]:
        if not self.tree.starts:
            self.stop_reason = "nothing linked"
            return
        yield self._visit(self.tree.starts, ())
        while self.stop_reason is None:
            self.queues.step += 1
            frontier = [child for path in self.visited for child in path.children if child not in self._item_of]
            if self.queues.objects > self.settings.max_objects:
                self.stop_reason = "queue full"
            elif not frontier:
                self.stop_reason = "no candidates"
            else:
                yield self._choose(frontier)

    def _choose(self, frontier: list[Path]) -> Step:
        self.tree.look_ahead(frontier)
        threshold = self.tree.threshold
        gains = {path: self.coverage.gain(path, threshold) for path in frontier}
        ranked = sorted(frontier, key=lambda path: (-gains[path].total, -path.outlook))
        chosen, candidates = [], []
        for rank, path in enumerate(ranked):
            verdict = self._verdict(path, gains[path], len(chosen))
            if verdict in ("chosen", "forced"):
                chosen.append(path)
            if verdict != "too little gain" or rank < MAX_GAINLESS_KEPT:
                candidates.append(self._candidate(path, gains[path], verdict))
        if not chosen and not any(candidate.verdict == "skipped" for candidate in candidates):
            self.stop_reason = "low gain"
        return self._visit(chosen, candidates)

    def _verdict(self, path: Path, gain: Gain, already_chosen: int) -> Verdict:
        if path.banned:
            return "banned"
        if any(map(path.is_on_the_way_to, self._forced)):
            return "forced"
        if gain.total < self.settings.min_gain or not gain.entries:
            return "too little gain"
        if already_chosen >= self.settings.top_n:
            return "outranked"
        return "skipped" if self._chance.random() < (self.settings.skip_chance or 0) else "chosen"

    def _candidate(self, path: Path, gain: Gain, verdict: Verdict) -> Candidate:
        assert path.parent
        matches = tuple(self.coverage.matches(path))
        probability = round(path.probability, 4)
        return Candidate(path.id, path.parent.id, path.link.entity, path.hops, probability, gain, matches, verdict)

    def _visit(self, paths: Sequence[Path], candidates: Sequence[Candidate]) -> Step:
        for path in paths:
            self.tree.open(path)
        self.visited += paths
        threshold, visits = self.tree.threshold, []
        for path in paths:
            before = self.queues.covered_by(self.coverage.named_by(path.parent)) if path.parent else frozenset()
            visits += sorted((self.coverage.of(path, threshold) - before) | self._enqueue(path))
        coverage = self.coverage.of_run(self.visited, threshold)
        return Step(tuple(candidates), tuple(map(_node, paths)), tuple(visits), coverage)

    def _enqueue(self, path: Path) -> set[int]:
        """Adds what the path retrieved to the queues, and returns the entries that it reached."""
        queues, members = self.queues, path.members
        if path.parent is None:
            item = queues.item_at[path.link.mention] if path.link.mention else queues.add_item(path.link.entity)
            self._item_of[path] = dict.fromkeys(members, item)
            return {item}
        if path.condition:
            self._item_of[path] = dict.fromkeys(members, item := queues.add_item(path.hops[-1].text))
            return {item}
        if len(members) > MAX_SINGLE_ITEMS:
            items = dict.fromkeys(members, queues.add_item(f"{members[0]} and {len(members) - 1:,} more"))
        else:
            items = {member: queues.add_item(member) for member in members}
        self._item_of[path], sources, hop = items, self._item_of[path.parent], path.hops[-1]
        pairs = dict.fromkeys((sources[edge.source], items[edge.target]) for edge in path.edges)
        links = {queues.add_link("relation", hop.relation, (b, a) if hop.inverse else (a, b)) for a, b in pairs}
        for sentence in _node(path).sentences[:MAX_SENTENCES_QUEUED]:
            queues.add_sentence(self.retriever.analyses[sentence].sentence)
        return {*items.values(), *links}


def _node(path: Path) -> Node:
    if path.parent is None:
        return Node(path.id, tuple(path.members))
    sentences = dict.fromkeys(edge.evidence.sentence for edge in path.edges if edge.evidence.sentence)
    sources, targets = ({member: place for place, member in enumerate(p.members)} for p in (path.parent, path))
    places = {sentence: place for place, sentence in enumerate(sentences)}
    edges: dict[tuple[int, int], int | None] = {}
    for source, target, evidence in path.edges:
        edges.setdefault((sources[source], targets[target]), evidence.sentence and places[evidence.sentence])
    return Node(
        path.id, tuple(path.members), path.parent.id, path.hops[-1], tuple(edges), tuple(sentences), path.truncated,
        tuple(path.values.items()), tuple(edges.values()) if sentences else (),
    )  # fmt: skip
