import pytest

from hoplens.annotations import Relation, Sentence, Span, Token, sentence_from_words
from hoplens.annotations.labels import QUESTION_WORD


@pytest.fixture
def parsed():
    """`parsed("Who/PRON/1/nsubj wrote/VERB/-1/root", entities=[(0, 1)])`: a sentence as a person would label it."""

    def build(words, entities=(), relations=(), confirmed=("entities", "relations", "constituents")):
        rows = [word.split("/") for word in words.split()]
        plain = sentence_from_words([row[0] for row in rows])
        tokens = tuple(
            Token(token.start, token.end, pos, (QUESTION_WORD,) * word.lower().startswith("wh"), int(head), label)
            for token, (word, pos, head, label) in zip(plain.tokens, rows, strict=True)
        )
        spans = tuple(Span(start, end, "MISC") for start, end in entities)
        return Sentence(plain.text, tokens, spans, tuple(Relation(*fields) for fields in relations), (), confirmed)

    return build
