"""Questions with a pool of facts and sentences, the evidence among them, and the answer. They teach QFE."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from ....annotations import DocumentSentence, Evidence, Question, Sentence, name_key
from ....annotations.knowledge import bare_title
from ....annotations.tokens import tokenized
from ....annotations.trace import AnswerType
from ...pool_features import PoolItem

DISTRACTOR_SENTENCES = 3


class ReadingQuestion(NamedTuple):
    sentence: Sentence
    pool: Sequence[PoolItem]
    evidence: Sequence[int]
    answer: str
    answer_type: AnswerType
    in_order: bool = False  # a path has an order; a text's evidence may be picked in any


def context_pool(question: Question) -> list[PoolItem]:
    return [
        PoolItem(Evidence(sentence=DocumentSentence(number, position, document.title, text)), number)
        for number, document in enumerate(question.context)
        for position, text in enumerate(document.sentences)
        if text.strip()
    ]


def from_text(
    question: Question, pool: Sequence[PoolItem], chance: random.Random, distractors: int = 2
) -> ReadingQuestion | None:
    """The gold paragraphs, and the openings of a few others: most likely those that look like the question."""
    cited = {(reference.title, reference.sentence) for reference in question.evidence_sentences}
    sentences = {item: sentence for item in pool if (sentence := item.evidence.sentence)}
    gold = {item.paragraph for item, s in sentences.items() if (s.title, s.position) in cited}
    if not gold:
        return None
    asked = set(name_key(question.text).split())
    gold_text = name_key(" ".join(s.text for item, s in sentences.items() if item.paragraph in gold))

    def lure(item: PoolItem) -> float:
        title = name_key(bare_title(sentences[item].title))
        shared = len(asked & set(name_key(f"{title} {item.evidence.text}").split())) / len(asked)
        return shared + 0.2 * (title in gold_text) + 0.3 * item.carried + chance.random() * 0.4

    others = sorted((item for item in sentences if item.paragraph not in gold), key=lure, reverse=True)
    kept = list(dict.fromkeys(item.paragraph for item in others))[:distractors]
    chosen = [
        item
        for item, s in sentences.items()
        if item.paragraph in gold or (item.paragraph in kept and (s.position < DISTRACTOR_SENTENCES or item.carried))
    ]
    evidence = [
        index for index, item in enumerate(chosen) if (sentences[item].title, sentences[item].position) in cited
    ]
    answer = question.answers[0]
    answer_type = answer if answer in ("yes", "no") else "span"
    return ReadingQuestion(tokenized(Sentence(question.text)), chosen, evidence, answer, answer_type)
