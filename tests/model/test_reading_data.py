"""The examples that are made up to teach reading say what is true."""

import random

from hoplens.annotations import Question, SentenceReference
from hoplens.annotations.formats.document_json import document_from_sentences
from hoplens.model.pool_layout import spelt, worded
from hoplens.model.training.data.corpus import Corpus
from hoplens.model.training.data.generated_comparisons import ComparisonGenerator
from hoplens.model.training.data.reading_questions import context_pool, from_text, imperfect_chain

PEOPLE = [
    document_from_sentences(f"Imre{letter}", [f"Imre{letter} (born 1 May {1900 + n}) is a poet."])
    for n, letter in enumerate("abcdefghij")
]
MILL = document_from_sentences("Tarn Mill", ["Tarn Mill is a mill.", "Quill built it.", "It is grey."])


def example():
    cited = (SentenceReference("Tarn Mill", 0), SentenceReference("Tarn Mill", 1))
    return from_text(Question("Who built Tarn Mill?", None, ("Quill",), cited), context_pool([MILL, PEOPLE[0]]))


def test_a_made_up_comparison_has_the_right_answer():
    questions = ComparisonGenerator(PEOPLE).questions(200, random.Random(0))
    choices = [question for question in questions if question.answers[0] not in ("yes", "no")]
    assert len(choices) > 50
    for question in choices:
        by_birth = sorted(document.title for document in question.context)
        asks_earlier = any(word in question.text for word in ("first", "earlier", "older"))
        assert question.answers == (by_birth[not asks_earlier],)


def test_a_spoilt_chain_is_marked_as_having_no_answer_just_when_it_has_none():
    chains = [imperfect_chain(example(), random.Random(seed)) for seed in range(200)]
    assert {answer_type for _, answer_type in chains} == {"span", "none"}
    for items, answer_type in chains:
        assert any("Quill" in item.evidence.text for item in items) == (answer_type == "span")


def test_a_name_is_swapped_alike_throughout_and_a_common_word_is_not():
    pool = Corpus([MILL, *PEOPLE]).with_names_swapped(worded(*example()[:2]), random.Random(1))
    name = pool.words[1][0]
    assert name != "Tarn"
    assert [spelt(words) for words in pool.words[:3]] == [
        f"Who built {name} Mill?", f"{name} Mill", f"{name} Mill is a mill."
    ]  # fmt: skip
