"""What a training may learn from, and what is held back to judge it by."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from ...annotations import Question, Sentence
from ...annotations.team import GOLD
from ...db.questions import REGRESSION_CASES
from ..project import Project

HELD_BACK = 6  # one text in so many
MOST_WORDS = 150  # of a sentence. The parser's work grows with their cube


class Examples(NamedTuple):
    sentences: list[Sentence]
    questions: list[Question]


def confirmed_sentences(project: Project) -> Iterator[tuple[int, Sentence]]:
    """With their ids."""
    return ((n, s) for n, s in project.labelled_sentences() if s.confirmed and 0 < len(s.tokens) <= MOST_WORDS)


def share_of(text: str, shares: int) -> int:
    """By the text alone, so that a sentence and its copies stay on one side in every training."""
    return zlib.crc32(text.encode()) % shares


def split_examples(project: Project) -> tuple[Examples, Examples]:
    """To learn from, and held back. An imported question counts only once it is accepted, as it may be a test."""
    sentences = [sentence for _, sentence in confirmed_sentences(project)]
    accepted = _accepted_texts(project)
    questions = {q.text: q for q in project.questions.all() if q.answers and q.text in accepted}
    cases = {case.text: case for case in project.questions.all(REGRESSION_CASES)}
    held_questions = [q for text, q in questions.items() if text not in cases and not share_of(text, HELD_BACK)]
    taught_questions = [q for text, q in (questions | cases).items() if text in cases or share_of(text, HELD_BACK)]
    return (
        Examples([s for s in sentences if share_of(s.text, HELD_BACK)], taught_questions),
        Examples([s for s in sentences if not share_of(s.text, HELD_BACK)], held_questions),
    )


def _accepted_texts(project: Project) -> set[str]:
    if project.annotator == GOLD:
        return {sentence.text for _, sentence, is_gold in project.gold.sentences() if is_gold}
    own = project.labels.in_order(project.annotator)
    return {version.work.sentence.text for version in own if version.work.status == "accepted"}
