"""Questions with a pool of facts and sentences, the evidence among them, and the answer. They teach QFE."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....annotations import Document, DocumentSentence, Evidence, Question, Sentence
from ....annotations.knowledge import readable_title
from ....annotations.tokens import tokenized
from ....annotations.trace import AnswerType
from ...pool_features import PoolItem, plausibility, within_words

# How often a chain is spoilt for the reader, as the extractor's may be.
WITHOUT_THE_ANSWER, WITH_A_LURE, WITH_A_GAP = 0.12, 0.25, 0.12


class ReadingQuestion(NamedTuple):
    sentence: Sentence
    pool: Sequence[PoolItem]
    evidence: Sequence[int]
    answer: str
    answer_type: AnswerType
    in_order: bool = False  # a path has an order; a text's evidence may be picked in any
    is_chain_alone: bool = False  # it teaches how to read a chain, and not how to find one


def context_pool(documents: Iterable[Document]) -> list[PoolItem]:
    return [
        PoolItem(Evidence(sentence=DocumentSentence(number, position, document.title, text)), number)
        for number, document in enumerate(documents)
        for position, text in enumerate(document.sentences)
        if text.strip()
    ]


def from_text(question: Question, pool: Sequence[PoolItem]) -> ReadingQuestion | None:
    """None unless the pool holds some of the question's evidence."""
    cited = {(reference.title, reference.sentence) for reference in question.evidence_sentences}
    evidence = [i for i, item in enumerate(pool) if (s := item.evidence.sentence) and (s.title, s.position) in cited]
    if not evidence:
        return None
    return ReadingQuestion(tokenized(Sentence(question.text)), pool, evidence, question.answers[0], type_of(question))


def type_of(question: Question) -> AnswerType:
    answer, asked = question.answers[0].lower(), question.text.lower()
    if answer in ("yes", "no"):
        return answer
    return "choice" if answer in asked and (" or " in asked or "between" in asked) else "span"


def cut_down(example: ReadingQuestion, words: int, chance: random.Random) -> ReadingQuestion:
    """The evidence, and up to `words` words of what is most easily mistaken for it."""
    scores = plausibility(example.sentence.text, example.pool) + np.array([chance.gauss(0, 1) for _ in example.pool])
    scores[list(example.evidence)] = np.inf
    words += sum(len(example.pool[index].evidence.text.split()) for index in example.evidence)
    pool, order = example.pool, within_words(example.pool, scores, words)
    return example._replace(pool=[pool[index] for index in order], evidence=list(map(order.index, example.evidence)))


def imperfect_chain(example: ReadingQuestion, chance: random.Random) -> tuple[list[PoolItem], AnswerType]:
    """The evidence, at times with a sentence too many or too few; and the answer's type given just that."""
    pool, chain, answer_type = example.pool, set(example.evidence), example.answer_type
    answer = example.answer.lower()
    tells = [answer in f"{readable_title(item.title)} {item.evidence.text}".lower() for item in pool]
    others = [index for index in range(len(pool)) if index not in chain]
    beside = [index for index in others if any(pool[index].paragraph == pool[own].paragraph for own in chain)]
    lures = beside if beside and chance.random() < 0.6 else others
    if answer_type == "span" and chance.random() < WITHOUT_THE_ANSWER:
        blind = {index for index in (*chain, *chance.sample(lures, min(1, len(lures)))) if not tells[index]}
        return ([pool[index] for index in sorted(blind)], "none") if blind else imperfect_chain(example, chance)
    if answer_type == "span" and len(chain) > 1 and chance.random() < WITH_A_GAP:
        chain.discard(min(chain, key=lambda index: (tells[index], chance.random())))
    if answer_type not in ("entity", "none") and lures and chance.random() < WITH_A_LURE:
        chain.add(chance.choice(lures))
    return [pool[index] for index in sorted(chain)], answer_type
