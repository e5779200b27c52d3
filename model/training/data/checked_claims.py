"""FEVER's claims as examples for QFE. Their pools come from the training claims' evidence alone."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ....annotations import Document, Sentence
from ....annotations.formats.document_json import document_from_sentences
from ....annotations.formats.fever import plain_sentence
from ....annotations.knowledge import readable_title
from ....annotations.tokens import tokenized
from ....annotations.trace import AnswerType
from ...term_frequency import term_scores
from .corpus import Corpus
from .reading_questions import ReadingQuestion, context_pool

TYPE_OF_LABEL: dict[str, AnswerType] = {"SUPPORTS": "yes", "REFUTES": "no", "NOT ENOUGH INFO": "none"}
PAGES, AS_A_QUESTION = 3, 0.3
_COPULAR = re.compile(r"((?:[A-Z]\S* |of |the )+)(is|was|are|were) (?!not |only )(.*?)\.?")


class CheckedClaims:
    def __init__(self, records: Sequence[Any]) -> None:
        self.records = records
        lines: dict[str, dict[int, str]] = defaultdict(dict)
        for record in records:
            for page, line, text in record.get("evidence_sentences") or ():
                lines[page][line] = text
        self._pages = Corpus(_page(title, own) for title, own in lines.items())

    def example(self, record: Any, chance: random.Random) -> ReadingQuestion | None:
        """A claim that nothing proves is read beside the sentence that is most like it."""
        claim, answer_type = record["claim"], TYPE_OF_LABEL[record["label"]]
        proofs = [{(page, line) for *_, page, line in proof} for proof in record["evidence"] if answer_type != "none"]
        proof = min(proofs, key=lambda sentences: (len(sentences), chance.random()), default=set())
        pages = [page for title in sorted({title for title, _ in proof}) if (page := self._pages.by_title.get(title))]
        pages += self._pages.like(claim, PAGES, pages)
        other_proofs = set().union(*proofs) - proof
        pool = [
            item
            for item in context_pool(chance.sample(pages, len(pages)))
            if (s := item.evidence.sentence) and (s.title, s.position) not in other_proofs
        ]
        evidence = [
            i for i, item in enumerate(pool) if (s := item.evidence.sentence) and (s.title, s.position) in proof
        ]
        if answer_type == "none" and pool:
            scores = term_scores(claim, [f"{readable_title(item.title)} {item.evidence.text}" for item in pool])
            evidence = [int(np.argmax([score + 0.15 * chance.random() for score in scores]))]
        if (parts := _COPULAR.fullmatch(claim)) and chance.random() < AS_A_QUESTION:
            claim = f"{parts[2].capitalize()} {parts[1]}{parts[3]}?"
        sentence = tokenized(Sentence(claim))
        return ReadingQuestion(sentence, pool, evidence, "", answer_type, False, not proof) if evidence else None


def _page(title: str, lines: dict[int, str]) -> Document:
    return document_from_sentences(title, [plain_sentence(lines.get(line, "")) for line in range(max(lines) + 1)])
