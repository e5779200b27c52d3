import pytest

from hoplens.annotations import Sentence
from hoplens.annotations.formats.document_json import document_from_sentences
from hoplens.model.answering.comparing import earlier_or_later
from hoplens.model.training.data.reading_questions import context_pool

MARSH = ("Edda Marsh", ["Edda Marsh (1901 – 1990) was a poet."])
HALE = ("Oswin Hale (poet)", ["Oswin Hale (9 June 1922 – 1950) was a poet."])
MILL = ("Last Mill 2000", ["Last Mill 2000 stands on a wall of 1500.", "It was founded in 1910."])


@pytest.mark.parametrize(
    ("question", "documents", "answer"),
    [
        ("Who is older, Oswin Hale or Edda Marsh?", (MARSH, HALE), "Edda Marsh"),
        ("Who was born more recently, Edda Marsh or Oswin Hale?", (MARSH, HALE), "Oswin Hale"),
        ("Who died first, Edda Marsh or Oswin Hale?", (MARSH, HALE), "Oswin Hale"),
        ("Which was founded first, Last Mill 2000 or Edda Marsh?", (MILL, MARSH), "Edda Marsh"),
        ("Who is a poet, Edda Marsh or Oswin Hale?", (MARSH, HALE), None),
        ("Where did Edda Marsh first meet Oswin Hale?", (MARSH, HALE), None),
        ("Who is older, Edda Marsh or Imre Sol?", (MARSH, ("Imre Sol", ["He is a poet."])), None),
    ],
)
def test_two_things_are_compared_by_their_years(question, documents, answer):
    chain = context_pool(document_from_sentences(*document) for document in documents)
    assert earlier_or_later(Sentence(question), chain) == answer
