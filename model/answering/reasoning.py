"""From the visited subgraph to ranked entities, each with the path that carried its score."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ...annotations import Evidence, Hop, Sentence, TokenRange
from ...annotations.labels import QUESTION_WORD
from ...annotations.trace import Proposal
from ..packed_input import pack
from ..pieces import EncoderInput, View
from ..runtime.model import Model
from .paths import Path
from .retrieval import Edge

Thing = TypeVar("Thing")
LINK_WEIGHT = 0.5  # of the QA link's log-odds, beside the matcher's log-probability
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


def _links(model: Model, question: Sentence, slot: int, subgraph: Subgraph) -> dict[str, float]:
    """Each entity's QA link, against the best. Entities of one path are one answer, which the first stands for."""
    best = {entity: next(iter(subgraph.paths_to[entity].values())) for entity in subgraph.entities}
    firsts = {path: entity for entity, path in reversed(best.items())}
    paths = list(dict.fromkeys(best.values()))
    packed = pack(question.words, slot, [(firsts[path], path.hops) for path in paths], model.encoder.pieces)
    if len(packed.means) < 4:  # fewer than two candidates
        return dict.fromkeys(best, 0.0)
    (vectors,), _ = model.encoder.encode([packed.words], View.READING)
    candidates = (packed.means @ vectors).reshape(-1, 2 * vectors.shape[1])
    (scores,) = model.heads["qa_link"](slot=vectors[packed.slot], candidates=candidates)
    of_path = dict(zip(paths, (scores - scores.max()).tolist(), strict=False))
    return {entity: of_path.get(path, min(of_path.values())) for entity, path in best.items()}


def reasoner_input(model: Model, question: Sentence, pooled: np.ndarray, subgraph: Subgraph) -> ReasonerInput:
    ranked = subgraph.entities[:MAX_RANKED]
    walked = dict.fromkeys(step for entity in ranked for step in subgraph.walks_to(entity))
    place = _places([*ranked, *(end for _, edge in walked for end in (edge.source, edge.target))])
    hops: dict[Hop, int] = _places([path.hops[-1] for path, _ in walked])
    starts = {path.link.entity for path, _ in walked}

    words: list[str | None] = list(question.words)
    slot = next((index for index, token in enumerate(question.tokens) if QUESTION_WORD in token.features), len(words))
    (asked,), _ = model.encoder.encode([EncoderInput([*words[:slot], None, *words[slot + 1 :]])], View.MATCHING)
    links = _links(model, question, slot, subgraph)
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
        "prior": np.log(prior + 1e-9) + LINK_WEIGHT * np.array([links.get(entity, 0) for entity in place]),
        "hops": np.hstack([relations, [[hop.inverse] for hop in hops]]),
        "edge_weights": np.array([path.probability for path, _ in walked]),
    }
    edges = np.array([[place[edge.source], place[edge.target], hops[path.hops[-1]]] for path, edge in walked])
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    return ReasonerInput(ranked, arrays | {"edges": edges}, links)


def propose(model: Model, question: Sentence, pooled: np.ndarray, subgraph: Subgraph) -> list[Proposal]:
    """Best first. The best one's score is the summed probability of the paths to it, and the others' are to scale."""
    if not subgraph.entities:
        return []
    ranked, arrays, links = reasoner_input(model, question, pooled, subgraph)
    scores = model.heads["reasoner"](**arrays)[0][: len(ranked)]
    shifts = scores - np.log([subgraph.prior[entity] for entity in ranked])
    best = int(scores.argmax())
    scale = min(1.0, 1 / subgraph.prior[ranked[best]]) / np.exp(shifts[best])
    shift_of = dict(zip(ranked, shifts, strict=True))
    proposals = [
        Proposal(
            entity,
            round(
                float(
                    subgraph.prior[entity]
                    * np.exp(shift_of.get(entity, shifts.min() + LINK_WEIGHT * links[entity]))
                    * scale
                ),
                4,
            ),
            tuple(path.id for path in subgraph.paths_to[entity].values()),
            _evidence(subgraph, entity),
            round(links[entity], 3),
        )
        for entity in subgraph.entities
    ]
    return sorted(proposals, key=lambda proposal: -proposal.score)


def _evidence(subgraph: Subgraph, entity: str) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(edge.evidence for _, edge in subgraph.walks_to(entity) if edge.evidence.text))


def _places(things: Sequence[Thing]) -> dict[Thing, int]:
    return {thing: place for place, thing in enumerate(dict.fromkeys(things))}
