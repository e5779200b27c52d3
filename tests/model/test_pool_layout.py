"""How a pool is worded, linked and laid out for the encoder."""

import numpy as np
import pytest

from hoplens.annotations import Document, Sentence
from hoplens.annotations.formats.document_json import document_from_sentences
from hoplens.annotations.tokens import tokenized
from hoplens.model.pool_layout import lay_out, shortlisted, spelt, worded
from hoplens.model.training.data.reading_questions import context_pool

QUESTION = tokenized(Sentence("Who built Tarn's mill?"))


def pool_of(*documents):
    documents = [one if isinstance(one, Document) else document_from_sentences(*one) for one in documents]
    return worded(QUESTION, context_pool(documents))


@pytest.mark.parametrize(
    "text", ["It cost $1,250.50 (in 1902).", "O'Hale's \"Zoë\"-mill — 北京, a_b", "e\u0301te\u0301 !"]
)
def test_a_span_of_words_spells_the_text_it_came_from(text):
    assert spelt(pool_of(("", [text])).words[2]) == text


def test_sentences_are_linked_by_the_titles_and_names_they_hold():
    pool = pool_of(
        ("Tarn", ["Its mill is by Mara Quill.", "It lies near Lisle."]),
        ("Mara_Quill_-LRB-engineer-RRB-", ["She left Lisle."]),
    )
    together, follows, names, is_named, shares, *_ = pool.pairs
    assert (together[0, 1], together[0, 2], follows[0, 1], follows[1, 0]) == (1, 0, 1, 0)
    assert (names[0, 2], names[1, 2], is_named[2, 0]) == (1, 0, 1)
    assert shares[1, 2] > shares[0, 2] == 0
    assert spelt(pool.words[5]) == "Mara Quill (engineer)"


@pytest.mark.parametrize("together", [False, True])
def test_every_word_is_read_once_and_no_input_outgrows_the_window(tiny_model, together):
    pieces = tiny_model.encoder.pieces
    pool = pool_of(("Tarn", ["a river " * 700, "the mill"]), ("x" * 300 + " y" * 90, ["capital"]), ("Tarn", ["is"]))
    layout = lay_out(pool, pieces, together)
    assert all(pieces.count([*one.first, *one.second]) + 3 <= pieces.special.window for one in layout.inputs)
    rows = [word for one in layout.inputs for word in ("start", *one.first, *one.second)]
    for text in range(0, len(pool.words), 2):
        assert [rows[row] for row in np.flatnonzero(layout.texts == text)] == pool.words[text]
    assert [rows[start] for start in layout.starts] == 4 * ["start"]
    assert len(set(layout.starts[1:])) == (1 if together else 3)


def test_the_shortlist_takes_the_best_that_fit_and_keeps_the_pools_order(tiny_model):
    pool = pool_of(("", ["the river"] * 3 + ["the river " * 30, "is", "is the river"]))
    assert shortlisted(pool, np.array([1, 9, 8, 6, 5, 7]), tiny_model.encoder.pieces, room=9) == [1, 2, 4, 5]
