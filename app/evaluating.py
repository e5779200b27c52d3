"""Scoring the model on a set of questions: as it is, by source of knowledge, and with parts left out."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..annotations import HoplensError, Question, Settings
from .asking import corrections_in, current_inputs
from .jobs import job
from .predicting import Questions, numbered, predict

if TYPE_CHECKING:
    from .project import Project

Table = dict[str, dict[str, float]]
Variants = Mapping[str, Mapping[str, Any]]  # each row's changes to the settings

SOURCES: Variants = {
    "KB": {"sources": "kb"},
    "text": {"sources": "text"},
    "half KB": {"sources": "kb", "half_the_facts": True},
    "half KB + text": {"sources": "both", "half_the_facts": True},
}
ABLATIONS: Variants = {
    "NER": {"layers": ("entities", "pos")},
    "NER + syntax": {"layers": ("entities", "pos", "dependencies", "constituents")},
    "NER + relations": {"layers": ("entities", "pos", "relations")},
    "all": {},
    "all, term frequency alone": {"ranking": "terms"},
}


def evaluate(project: Project, questions: Questions, settings: Settings) -> dict[str, float]:
    given = numbered(questions)
    scored = _with_answers(given)
    from ..model.scoring import score_answers

    scores = score_answers((trace.question, trace) for trace in predict(project, scored, settings))
    left_out = {"left_out_without_answers": len(given) - len(scored)} if len(scored) < len(given) else {}
    return {"questions": len(scored)} | left_out | scores


def compare(project: Project, questions: Questions, settings: Settings, variants: Variants) -> Table:
    given = numbered(questions)
    return {name: evaluate(project, given, replace(settings, **changes)) for name, changes in variants.items()}


def compare_expansions(project: Project, questions: Questions, settings: Settings) -> Table:
    """Over facts alone. A question that cannot be run is left out."""
    scored, inputs = _with_answers(numbered(questions)), current_inputs(project, replace(settings, sources="kb"))
    from ..model.plain_expansion import compared_expansions
    from ..model.scoring import mean_scores

    found, corrections = [], corrections_in(project, inputs)
    with job("Expanding", scored) as pending:
        for question in pending:
            with suppress(HoplensError):
                found.append(compared_expansions(question, inputs, project.model, project.knowledge, corrections))
    return {name: mean_scores(row[name] for row in found) for first in found[:1] for name in first}


def _with_answers(questions: list[Question]) -> list[Question]:
    if scored := [question for question in questions if question.answers]:
        return scored
    raise HoplensError('No question has answers to score against. Give them as "answers", or use predict.')
