import pytest
from msgspec.structs import replace

from hoplens.annotations import Fact, Span
from hoplens.model import MemoryKnowledge
from hoplens.model.answering.linking import fitted_to_names, known_names, links_of, misspelt_names

KNOWLEDGE = MemoryKnowledge(
    [
        Fact("Port Avel", "instance of", "town"),
        Fact("Avel", "instance of", "river"),
        Fact("Río Claro", "alias", "IS"),
        Fact("Río Claro", "zone", "UTC+05:00"),
        Fact("Mill 12", "next to", "Gambel"),
        Fact("Tarnow", "next to", "Tarnov"),
        Fact("Avel", "zone", "UTC-05:00"),
    ]
)
PORT = "Which/DET/1/det town/NOUN/-1/root is/AUX/1/cop Port/PROPN/4/compound Avel/PROPN/1/nsubj ?/PUNCT/1/punct"


def linked(sentence, only_marked=False):
    names = known_names(sentence, KNOWLEDGE)
    names |= misspelt_names(sentence, names, KNOWLEDGE)
    return {link.entity: link.score for link in links_of(fitted_to_names(sentence, names, only_marked), names)}


def test_a_name_that_the_tagger_missed_is_found_and_common_words_are_not(parsed):
    assert linked(parsed(PORT)) == {"Port Avel": 1}
    assert linked(parsed(PORT), only_marked=True) == {}


def test_a_suggested_span_grows_to_the_longer_name(parsed):
    sentence = replace(parsed(PORT), entities=(Span(3, 6, "LOC", confidence=0.6),))
    fitted = fitted_to_names(sentence, known_names(sentence, KNOWLEDGE), only_marked=False)
    assert [(fitted.text_of(span.range), span.label) for span in fitted.entities] == [("Port Avel", "LOC")]


def test_a_persons_span_and_link_stand(parsed):
    assert linked(parsed(PORT, entities=[(4, 5)]), only_marked=True) == {"Avel": 1}
    relinked = replace(parsed(PORT), entities=(Span(3, 5, "LOC", entity="Río Claro"),))
    assert linked(relinked, only_marked=True) == {"Río Claro": 1}


def test_letter_case_and_accents_do_not_matter(parsed):
    assert linked(parsed("where/ADV/-1/root is/AUX/0/cop rio/X/3/compound claro/X/0/nsubj")) == {"Río Claro": 1}


def test_of_names_that_differ_in_punctuation_the_one_typed_is_meant(parsed):
    assert linked(parsed("Who/PRON/1/nsubj keeps/VERB/-1/root UTC-05:00/X/1/obj")) == {"UTC-05:00": 1}


@pytest.mark.parametrize(
    ("typed", "entities"),
    [
        ("Prot Avel", {"Port Avel"}), ("Port Avell", {"Port Avel"}), ("Gambl", {"Gambel"}), ("PortAvel", {"Port Avel"}),
        ("Zambel", set()), ("Mill 13", set()), ("Mill 123", set()), ("Tarnoq", set()), ("Avol", set()),
    ],
)  # fmt: skip
def test_one_slip_is_forgiven_where_it_leaves_no_doubt(parsed, typed, entities):
    words = " ".join(f"{word}/PROPN/0/nsubj" for word in typed.split())
    assert set(linked(parsed(f"Where/ADV/-1/root {words}", entities=[(1, 1 + len(typed.split()))]))) == entities
