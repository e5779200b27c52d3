"""From the visited subgraph to ranked entities, each with the path that carried its score."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ...annotations import Evidence, Hop, Sentence, TokenRange
from ...annotations.labels import QUESTION_WORD
from ...annotations.trace import Proposal
from ..pieces import EncoderInput, View
from ..runtime.model import Model
from .paths import Path
from .retrieval import Edge

Thing = TypeVar("Thing")
MAX_RANKED = 24  # entities whose names are encoded; the others keep the matcher's order, after these


class Subgraph:
    """The entities on which visited paths plausibly end: with a probability of `threshold` or more."""

    def __init__(self, visited: Sequence[Path], threshold: float) -> None:
        self.prior: dict[str, float] = defaultdict(float)
        # For each entity, the best path from each of the question's mentions.
        self.paths_to: dict[str, dict[TokenRange | None, Path]] = defaultdict(dict)
        self.ways: Counter[str] = Counter()
        self._edge_into = {path: {edge.target: edge for edge in reversed(path.edges)} for path in visited}
        for path in sorted(visited, key=lambda path: -path.ending):
            if path.ending >= threshold:
                self.ways.update(edge.target for edge in path.edges)
                for entity in path.members:
                    self.prior[entity] += path.ending
                    self.paths_to[entity].setdefault(path.link.mention, path)
        self.entities = sorted(self.prior, key=lambda entity: (-self.prior[entity], -self.ways[entity]))

    def walks_to(self, entity: str) -> list[tuple[Path, Edge]]:
        """One way from each mention that reaches `entity`, each in walking order."""
        walks = []
        for best in self.paths_to[entity].values():
            walk, target = [], entity
            for path in reversed(list(best.lineage())[1:]):
                walk.append((path, self._edge_into[path][target]))
                target = walk[-1][1].source
            walks += reversed(walk)
        return walks


class ReasonerInput(NamedTuple):
    ranked: list[str]  # the first rows of `arrays`' entities
    arrays: dict[str, np.ndarray]


def reasoner_input(model: Model, question: Sentence, pooled: np.ndarray, subgraph: Subgraph) -> ReasonerInput:
    ranked = subgraph.entities[:MAX_RANKED]
    walked = dict.fromkeys(step for entity in ranked for step in subgraph.walks_to(entity))
    place = _places([*ranked, *(end for _, edge in walked for end in (edge.source, edge.target))])
    hops: dict[Hop, int] = _places([path.hops[-1] for path, _ in walked])
    starts = {path.link.entity for path, _ in walked}

    words: list[str | None] = list(question.words)
    slot = next((index for index, token in enumerate(question.tokens) if QUESTION_WORD in token.features), len(words))
    (asked,), _ = model.encoder.encode([EncoderInput([*words[:slot], None, *words[slot + 1 :]])], View.MATCHING)
    names = [name.in_context.max(0) for name in model.name_vectors(list(place))]
    prior = np.array([subgraph.prior.get(entity, 0.0) for entity in place])
    features = [
        [entity in starts, np.log1p(subgraph.ways[entity]), len(subgraph.paths_to.get(entity, ())), share]
        for entity, share in zip(place, prior / prior.max(), strict=True)
    ]
    relations = [name.in_context.mean(0) for name in model.name_vectors([hop.relation for hop in hops])]
    arrays = {
        "question": np.concatenate([asked[0], pooled]),
        "slot": asked[1 + slot],
        "entities": np.hstack([names, features]),
        "prior": np.log(prior + 1e-9),
        "hops": np.hstack([relations, [[hop.inverse] for hop in hops]]),
        "edge_weights": np.array([path.probability for path, _ in walked]),
    }
    edges = np.array([[place[edge.source], place[edge.target], hops[path.hops[-1]]] for path, edge in walked])
    return ReasonerInput(ranked, {name: array.astype(np.float32) for name, array in arrays.items()} | {"edges": edges})


def propose(model: Model, question: Sentence, pooled: np.ndarray, subgraph: Subgraph) -> list[Proposal]:
    """Best first. The best one's score is the summed probability of the paths to it, and the others' are to scale."""
    if not subgraph.entities:
        return []
    ranked, arrays = reasoner_input(model, question, pooled, subgraph)
    scores = model.heads["reasoner"](**arrays)[0][: len(ranked)]
    shifts = (scores - arrays["prior"][: len(ranked)]).astype(float)
    best = int(scores.argmax())
    scale = min(1.0, 1 / subgraph.prior[ranked[best]]) / np.exp(shifts[best])
    shift_of = dict(zip(ranked, shifts, strict=True))
    proposals = [
        Proposal(
            entity,
            round(float(subgraph.prior[entity] * np.exp(shift_of.get(entity, shifts.min())) * scale), 4),
            tuple(path.id for path in subgraph.paths_to[entity].values()),
            _evidence(subgraph, entity),
        )
        for entity in subgraph.entities
    ]
    return sorted(proposals, key=lambda proposal: -proposal.score)


def _evidence(subgraph: Subgraph, entity: str) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(edge.evidence for _, edge in subgraph.walks_to(entity)))


def _places(things: Sequence[Thing]) -> dict[Thing, int]:
    return {thing: place for place, thing in enumerate(dict.fromkeys(things))}
