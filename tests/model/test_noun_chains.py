import pytest
from msgspec.structs import replace

from hoplens.annotations import sentence_from_words
from hoplens.model.answering.linking import CONVINCING, support
from hoplens.model.answering.noun_chains import chained_nouns

TAGS = {
    "the": "DET",
    "of": "ADP",
    "'s": "PART",
    "who": "PRON",
    "is": "AUX",
    "old": "ADJ",
    "Sol": "PROPN",
    "aide": "PROPN",
}


def tagged(text):
    sentence = sentence_from_words(text.split())
    tokens = (replace(t, pos=TAGS.get(word, "NOUN")) for t, word in zip(sentence.tokens, sentence.words, strict=True))
    return replace(sentence, tokens=tuple(tokens))


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("who is Sol 's boss 's old friend", ["boss", "old friend"]),
        ("owner of the dog of Sol 's aide", ["aide", "dog", "owner"]),
        ("the names of the boss of Sol", ["boss"]),
        ("who is Sol 's", []),
        ("Sol 's old", []),
        ("of Sol", []),
    ],
)
def test_the_nouns_that_hang_on_a_mention(text, nouns):
    question = tagged(text)
    start = question.words.index("Sol")
    assert [question.text_of(tokens) for tokens in chained_nouns(question, (start, start + 1))] == nouns


def test_a_known_name_that_owns_something_is_meant_though_the_tagger_missed_it():
    assert support(tagged("who is imre sol 's boss"), (2, 4), ["Imre Sol"]) >= CONVINCING
    assert support(tagged("who is imre sol"), (2, 4), ["Imre Sol"]) < CONVINCING
