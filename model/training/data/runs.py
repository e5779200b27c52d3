"""Examples made by running the model as trained so far, so that later heads learn from what earlier ones give."""

import random
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ....annotations import Question, RunInputs, Settings, Sources
from ...answering.corrected import no_corrections
from ...answering.paths import HOPELESS
from ...answering.pool import rivals
from ...answering.reasoning import Subgraph, reasoner_input
from ...answering.run import Run
from ...knowledge import Knowledge
from ...pool_features import PoolItem
from ...runtime.model import Model
from ...scoring import Gold
from .reading_questions import ReadingQuestion

SKIP_CHANCE = 0.15  # the paper's α
LEAST_SURE = 0.15


class RankingQuestion(NamedTuple):
    arrays: dict[str, np.ndarray]
    right: list[bool]  # for each entity that is ranked


def _expanded(question: Question, model: Model, knowledge: Knowledge, sources: Sources = "both") -> Run:
    """The run finds a topic entity itself, as it must in use, unless that is an identifier."""
    inputs = RunInputs(Settings(sources, skip_chance=SKIP_CHANCE, seed=zlib.crc32(question.text.encode())))
    run = Run(
        question if question.topic_names else replace(question, topic_entities=()),
        inputs,
        model,
        knowledge,
        no_corrections,
    )
    for _ in run.expand():
        pass
    return run


def ranking_question(
    question: Question, model: Model, knowledge: Knowledge, sources: Sources
) -> RankingQuestion | None:
    """None unless the subgraph holds both right and wrong entities."""
    run = _expanded(question, model, knowledge, sources)
    # Unlikely endings too, as wrong entities to learn from.
    subgraph = Subgraph(run.expansion.visited, HOPELESS, run.retriever.known)
    if not subgraph.entities:
        return None
    ranked, arrays, _ = reasoner_input(model, run.asked, subgraph, run.retriever.analyses)
    right = [_is_answer(entity, question) for entity in ranked]
    return RankingQuestion(arrays, right) if any(right) and not all(right) else None


def reading_question(
    question: Question, model: Model, knowledge: Knowledge, chance: random.Random
) -> ReadingQuestion | None:
    """The evidence is the best path to an answer; or else a sentence that states one."""
    run = _expanded(question, model, knowledge)
    run.reason()
    pool, analysis = screened.items if (screened := run.pool()) else (), run.trace.analysis
    right = next((proposal for proposal in rivals(run.trace.proposals) if _is_answer(proposal.entity, question)), None)
    if right:
        places = {item.evidence: index for index, item in enumerate(pool)}
        evidence = [places[evidence] for evidence in right.path]
        return ReadingQuestion(analysis, _less_sure(pool, chance), evidence, right.entity, "entity", in_order=True)
    for index, item in enumerate(pool):
        if (sentence := item.evidence.sentence) and sentence.title in question.topic_entities:
            for answer in question.answers:
                if answer in sentence.text:
                    return ReadingQuestion(analysis, pool, [index], answer, "span")
    return None


def _less_sure(pool: Sequence[PoolItem], chance: random.Random) -> list[PoolItem]:
    """The matcher is surer on the knowledge bases that it was trained on than it will be on a user's."""
    scale = min(1.0, chance.uniform(LEAST_SURE, 1.5))
    return [replace(item, carried=item.carried * scale) for item in pool]


def _is_answer(entity: str, question: Question) -> bool:
    return bool(Gold(question).matched_by(entity))
