"""The facts and sentences that the subgraph gives QFE to pick from."""

from collections.abc import Sequence

import numpy as np

from ...annotations import Evidence
from ...annotations.trace import Proposal
from ..pool_features import PoolItem
from ..term_frequency import term_scores
from .paths import Path

MAX_RIVALS = 3
MAX_CHECKED_FACTS, FACTS_PER_HOP = 40, 4


def rivals(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The best proposal of each of the best few paths."""
    best: dict[str, Proposal] = {}
    for proposal in proposals:
        best.setdefault(proposal.nodes[0], proposal)
    return list(best.values())[:MAX_RIVALS]


def path_items(proposals: Sequence[Proposal]) -> list[PoolItem]:
    """Each proposal's facts as one paragraph; then the paths' sentences, by document."""
    carried: dict[Evidence, float] = {}
    paragraphs: dict[Evidence, int] = {}
    for number, proposal in enumerate(proposals):
        for evidence in proposal.path:
            carried.setdefault(evidence, proposal.score)
            if evidence.fact:
                paragraphs.setdefault(evidence, number)
    for sentence in sorted(evidence.sentence for evidence in carried if evidence.sentence):
        paragraphs[Evidence(sentence=sentence)] = len(proposals) + sentence.document
    best_path = proposals[0].path if proposals else ()
    return [
        PoolItem(evidence, paragraph, carried[evidence], evidence in best_path)
        for evidence, paragraph in paragraphs.items()
    ]


def facts_to_check(claim: str, paths: Sequence[Path]) -> list[PoolItem]:
    """A few facts of each path's last hop. Those that join two things which the claim names come first."""
    named = {path.link.entity for path in paths}
    facts: dict[Evidence, float] = {}
    for path in sorted(paths, key=lambda path: -path.probability):
        edges = [edge for edge in path.edges if edge.evidence.fact]
        joining = [edge for edge in edges if edge.target in named]
        for edge in joining[:FACTS_PER_HOP] or edges[:FACTS_PER_HOP]:
            facts.setdefault(edge.evidence, path.probability + bool(joining))
    scores = term_scores(claim, [evidence.text for evidence in facts]) + np.array(list(facts.values()))
    kept = np.argsort(-scores, kind="stable")[:MAX_CHECKED_FACTS].tolist()
    return [PoolItem(list(facts)[place], number) for number, place in enumerate(kept)]
