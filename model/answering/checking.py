"""Tells a statement or a yes-or-no question from one that asks for something."""

from ...annotations import ROOT, Sentence
from ...annotations.labels import QUESTION_WORD
from ..word_features import AUXILIARIES, QUESTION_WORDS
from .syntax import dependents

SPEAKERS = ("i", "you", "we", "anyone", "someone")  # "Can you name…" and "I want to know…" ask for something


def is_statement(sentence: Sentence) -> bool:
    """With a subject and a full stop. Without the stop, it may be a search for the words."""
    roots = [index for index, token in enumerate(sentence.tokens) if token.head == ROOT]
    has_subject = any(dependents(sentence, root, "nsubj", "expl") for root in roots)
    return sentence.words[-1] == "." and has_subject and not asks_for_something(sentence) and not asks_whether(sentence)


def asks_whether(sentence: Sentence) -> bool:
    words = [word.lower() for word in sentence.words]
    return (
        words[0] in AUXILIARIES
        and sentence.tokens[0].pos != "PROPN"
        and "or" not in words
        and not asks_for_something(sentence)
    )


def asks_for_an_account(sentence: Sentence) -> bool:
    """ "Why…" and "How did…", which no entity answers."""
    first, second, *_ = (word.lower() for word in (*sentence.words, ""))
    return first == "why" or (first == "how" and second in AUXILIARIES)


def asks_for_something(sentence: Sentence) -> bool:
    words = [word.lower() for word in sentence.words]
    marked = any(QUESTION_WORD in token.features for token in sentence.tokens)
    return marked or words[0] in QUESTION_WORDS or "what" in words or any(word in SPEAKERS for word in words[:2])
