"""From the visited subgraph to ranked entities, each with the path that carried its score."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...annotations import DocumentSentence, Evidence, Hop, Sentence, TokenRange
from ...annotations.labels import QUESTION_WORD
from ...annotations.trace import Proposal
from ..packed_input import pack
from ..pieces import View
from ..runtime.analysis.analyzer import Analysis
from ..runtime.model import Model
from .paths import Path
from .retrieval import Edge

LINK_WEIGHT = 0.15  # of the QA link's log-odds, beside the matcher's log-probability
MAX_RANKED = 24  # entities whose names are encoded; the others keep the matcher's order, after these
_NO_EDGE = Edge("", "", Evidence())


class Subgraph:
    """The entities on which visited paths plausibly end: with a probability of `threshold` or more."""

    def __init__(self, visited: Sequence[Path], threshold: float, known: Container[str]) -> None:
        """`known` are the entities from text that facts or titles name too."""
        self._known = known
        self.prior: dict[str, float] = defaultdict(float)
        # For each entity, the best path from each of the question's mentions.
        self.paths_to: dict[str, dict[TokenRange | None, Path]] = defaultdict(dict)
        self.ways: Counter[str] = Counter()
        self._starts = {member for path in visited if path.parent is None for member in path.members}
        self._edge_into = {path: {edge.target: edge for edge in reversed(path.edges)} for path in visited}
        for path in sorted(visited, key=lambda path: -path.ending):
            if path.ending >= threshold:
                self.ways.update(edge.target for edge in path.edges)
                for entity in path.members:
                    self.prior[entity] += path.ending
                    self.paths_to[entity].setdefault(path.link.mention, path)
        self.entities = sorted(self.prior, key=lambda entity: (-self.prior[entity], -self.ways[entity]))

    def features(self, entity: str) -> list[float]:
        """What the reasoner is told besides the entity's name."""
        paths = list(self.paths_to.get(entity, {}).values())
        by_fact = any(self._edge_into[path].get(entity, _NO_EDGE).evidence.fact for path in paths)
        is_met = any(not path.unmet for path in paths)
        size = math.log(len(paths[0].members)) / 4 if paths else 0
        # Text names the most important first. Facts come in no order.
        lateness = 0 if by_fact or not paths else math.log1p(paths[0].members.index(entity)) / 2
        is_known = by_fact or entity in self._known
        ways = math.log1p(self.ways[entity])
        return [entity in self._starts, ways, len(paths), by_fact, is_met, size, lateness, is_known]

    def walks_to(self, entity: str) -> list[tuple[Path, Edge]]:
        """One way from each mention that reaches `entity`, each in walking order."""
        walks = []
        for best in self.paths_to[entity].values():
            walk, target = [], entity
            for path in reversed(list(best.lineage())[1:]):
                if not path.edges:  # a count of nothing
                    walk.append((path, Edge(target, target, Evidence())))
                    break
                walk.append((path, self._edge_into[path][target]))
                target = walk[-1][1].source
            walks += reversed(walk)
        return walks


class ReasonerInput(NamedTuple):
    ranked: list[str]  # the first rows of `arrays`' entities
    arrays: dict[str, np.ndarray]
    links: dict[str, float]


def reasoner_input(
    model: Model,
    question: Analysis,
    subgraph: Subgraph,
    read: Mapping[DocumentSentence, Analysis],
    use_link: bool = True,
) -> ReasonerInput:
    """A fact's node starts from its relation's name, and a sentence's from its words and their analysis."""
    ranked = subgraph.entities[:MAX_RANKED]
    walked = dict.fromkeys(step for entity in ranked for step in subgraph.walks_to(entity))
    place = _places([*ranked, *(end for _, edge in walked for end in (edge.source, edge.target))])
    hops: dict[Hop, int] = _places([path.hops[-1] for path, _ in walked])
    stating = {edge.evidence: hops[path.hops[-1]] for path, edge in walked}
    statement = _places(list(stating))

    slot, links = _linked(model, question.sentence, subgraph)
    links = links if use_link else dict.fromkeys(links, 0.0)
    names = model.name_vectors([*place, *(hop.relation for hop in hops)])
    relations = [name.in_context.mean(0) for name in names[len(place) :]]
    prior = np.log([subgraph.prior.get(entity, 0.0) + 1e-9 for entity in place])
    arrays = {
        "question": question.vector,
        "slot": slot,
        "entities": np.hstack(
            [[name.in_context.max(0) for name in names[: len(place)]], list(map(subgraph.features, place))]
        ),
        "prior": prior + LINK_WEIGHT * np.array([links.get(entity, 0) for entity in place]),
        "statements": np.array([
            read[by.sentence].vector if by.sentence else np.concatenate([relations[hop], 0 * question.pooled])
            for by, hop in stating.items()
        ]),
        "hops": np.hstack([relations, [[hop.inverse] for hop in hops]]),
        "edge_weights": np.array([path.probability for path, _ in walked]),
    }  # fmt: skip
    edges = [[place[e.source], place[e.target], statement[e.evidence], hops[path.hops[-1]]] for path, e in walked]
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    return ReasonerInput(ranked, arrays | {"edges": np.array(edges)}, links)


def _linked(model: Model, question: Sentence, subgraph: Subgraph) -> tuple[np.ndarray, dict[str, float]]:
    """The slot's vector, and each entity's QA link against the best. The first entity of a path stands for them all."""
    best = {entity: next(iter(subgraph.paths_to[entity].values())) for entity in subgraph.entities}
    firsts = {path: entity for entity, path in reversed(best.items())}
    paths = list(dict.fromkeys(best.values()))
    slot = next((index for index, token in enumerate(question.tokens) if QUESTION_WORD in token.features), None)
    packed = pack(question.words, slot, [(firsts[path], path.hops) for path in paths], model.encoder.pieces)
    (vectors,), _ = model.encoder.encode([packed.words], View.READING)
    if len(packed.means) < 4:  # fewer than two candidates
        return vectors[packed.slot], dict.fromkeys(best, 0.0)
    candidates = (packed.means @ vectors).reshape(-1, 2 * vectors.shape[1])
    (scores,) = model.heads["qa_link"](slot=vectors[packed.slot], candidates=candidates)
    of_path = dict(zip(paths, (scores - scores.max()).tolist(), strict=False))
    return vectors[packed.slot], {entity: of_path.get(path, min(of_path.values())) for entity, path in best.items()}


def propose(
    model: Model, question: Analysis, subgraph: Subgraph, read: Mapping[DocumentSentence, Analysis], use_link: bool
) -> list[Proposal]:
    """Best first. The best one's score is the summed probability of the paths to it, and the others' are to scale."""
    if not subgraph.entities:
        return []
    prior, shifts, links = subgraph.prior, {}, dict.fromkeys(subgraph.entities, 0.0)
    if len(prior) > 1:
        ranked, arrays, links = reasoner_input(model, question, subgraph, read, use_link)
        scores = model.heads["reasoner"](**arrays)[0].tolist()
        shifts = {entity: score - math.log(prior[entity]) for entity, score in zip(ranked, scores, strict=False)}
    lowest = min(shifts.values(), default=0.0)
    weights = {e: prior[e] * math.exp(shifts.get(e, lowest + LINK_WEIGHT * links[e])) for e in subgraph.entities}
    best_first = sorted(weights, key=lambda entity: -weights[entity])
    scale = min(1.0, prior[best_first[0]]) / weights[best_first[0]]
    return [
        Proposal(
            entity, round(weights[entity] * scale, 4), tuple(path.id for path in subgraph.paths_to[entity].values()),
            _evidence(subgraph, entity), round(links[entity], 3),
        )
        for entity in best_first
    ]  # fmt: skip


def _evidence(subgraph: Subgraph, entity: str) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(edge.evidence for _, edge in subgraph.walks_to(entity) if edge.evidence.text))


def _places[Thing](things: Sequence[Thing]) -> dict[Thing, int]:
    return {thing: place for place, thing in enumerate(dict.fromkeys(things))}
