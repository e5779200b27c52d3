"""Breadth-first and PageRank expansion, to measure coverage gain against."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array

from ..annotations import Question, RunInputs
from .answering.corrected import Corrections
from .answering.run import Run
from .knowledge import Knowledge
from .runtime.model import Model
from .scoring import Gold, subgraph_entities

MAX_FACTS = 20_000  # of one hop
RESTART, ROUNDS = 0.2, 20  # of PageRank, as GRAFT-Net has them
Scores = dict[str, float]


def compared_expansions(
    question: Question, inputs: RunInputs, model: Model, knowledge: Knowledge, corrections: Corrections
) -> dict[str, Scores]:
    """Each method's answer recall and size. Breadth-first to the same recall is told when to stop, which favours it."""
    run, gold = Run(question, inputs, model, knowledge, corrections), Gold(question)
    for _ in run.expand():
        pass
    visited = subgraph_entities(run.trace)
    starts = list(dict.fromkeys(member for path in run.expansion.tree.starts for member in path.members))
    depth = max((sum(not hop.operator for hop in path.hops) for path in run.expansion.visited), default=0)
    order, edges = neighbourhood(starts, run.knowledge, depth, len(visited))

    wanted, held, needed = round(gold.recall(visited) * gold.count), set(), len(starts)
    for count, entity in enumerate(order, 1):
        if len(held) >= wanted:
            break
        held, needed = held | gold.matched_by(entity), max(needed, count)
    subgraphs = {
        "coverage gain": visited,
        "breadth-first, same size": order[: len(visited)],
        "PageRank, same size": by_page_rank(order, edges, len(starts))[: len(visited)],
        "breadth-first, same recall": order[:needed],
    }
    return {
        name: {"answer_recall": gold.recall(entities), "subgraph_entities": len(entities)}
        for name, entities in subgraphs.items()
    }


def neighbourhood(
    starts: Sequence[str], knowledge: Knowledge, depth: int, size: int
) -> tuple[list[str], set[tuple[int, int]]]:
    """The entities within `depth` hops, or further if they are fewer than `size`; nearest first. And their links."""
    places, edges, frontier = {entity: place for place, entity in enumerate(starts)}, set(), list(starts)
    while frontier and (depth > 0 or len(places) < size):
        before = len(places)
        for hop in knowledge.hops_from(frontier):
            for source, target in map(hop.ends, knowledge.follow(frontier, hop, MAX_FACTS)):
                ends = places[source], places.setdefault(target, len(places))
                edges.update((ends, ends[::-1]))
        frontier, depth = list(places)[before:], depth - 1
    return list(places), edges


def by_page_rank(entities: list[str], edges: set[tuple[int, int]], starts: int) -> list[str]:
    """The walk restarts at the first `starts` entities."""
    if not edges:
        return entities
    sources, targets = np.array(list(edges)).T
    walk = coo_array((1 / np.bincount(sources)[sources], (targets, sources)), 2 * (len(entities),)).tocsr()
    ranks = restarts = (np.arange(len(entities)) < starts) / starts
    for _ in range(ROUNDS):
        ranks = RESTART * restarts + (1 - RESTART) * (walk @ ranks)
    return [entities[place] for place in np.argsort(-ranks, kind="stable")]
