"""Overrides and “why not”, by the shipped weights."""

import pytest

from hoplens.annotations import (
    Document,
    DocumentSentence,
    Evidence,
    Fact,
    HoplensError,
    Override,
    Question,
    RunInputs,
    Sentence,
    Settings,
)
from hoplens.annotations.inputs import with_overrides
from hoplens.model import MemoryKnowledge, run
from hoplens.model.diagnosis import why_not

ROWS = """Marn,capital,Avel;Lisland,capital,Lisle;Avel,mayor,Edda Marsh;Lisle,mayor,Oswin Hale;
Avel,architect,Imre Quill;Marn,currency,crown;Marn,borders,Lisland;
Avel,country,Marn;Tarn,country,Marn;Avel,population,9000;Tarn,population,400"""
FACTS = [Fact(*row.strip().split(",")) for row in ROWS.split(";")]
MAYOR = "Who is the mayor of the capital of Marn?"
CAPITAL = Evidence(FACTS[0])
DOCUMENTS = (
    Document("Salt Road", "Salt Road is a 1994 novel by Edda Marsh. It has twelve chapters."),
    Document("Edda Marsh", "Edda Marsh is a Canadian writer. She grew up in Port Avel."),
    Document("Oswin Hale", "Oswin Hale is a Scottish writer. He grew up in Tarnmouth."),
)
READ = Question("In which town did the author of the novel Salt Road grow up?", context=DOCUMENTS)
GREW_UP = Evidence(sentence=DocumentSentence(1, 1, "Edda Marsh", "She grew up in Port Avel."))
RIVAL = Evidence(sentence=DocumentSentence(2, 1, "Oswin Hale", "He grew up in Tarnmouth."))


@pytest.fixture
def ask(shipped_model):
    def ask(question=MAYOR, *overrides, facts=FACTS, settings=None):
        question = Question(question) if isinstance(question, str) else question
        inputs = RunInputs(settings or Settings(reader="own"), overrides)
        return list(run(question, inputs, shipped_model, MemoryKnowledge(facts)))[-1]

    return ask


def said(trace):
    return [answer.text for answer in trace.answers]


def test_the_same_inputs_give_the_same_trace(ask):
    chancy = Settings(skip_chance=0.5, seed=3)
    assert ask(settings=chancy) == ask(settings=chancy)
    assert ask(READ) == ask(READ)


def test_facts_can_be_removed_and_assumed(ask):
    assert said(ask()) == ["Edda Marsh"]
    moved = (
        Override("remove", evidence=CAPITAL),
        Override("assume", evidence=Evidence(Fact("Marn", "capital", "Lisle"))),
    )
    assert said(ask(MAYOR, *moved)) == ["Oswin Hale"]


def test_a_link_replaces_those_of_its_words_and_an_unlink_leaves_none(ask):
    (link,) = ask().links
    relinked = ask(MAYOR, Override("link", entity="Lisland", mention=link.mention))
    assert ([one.entity for one in relinked.links], said(relinked)) == (["Lisland"], ["Oswin Hale"])
    assert ask(MAYOR, Override("unlink", entity="Marn")).links == ()


def test_a_link_may_name_an_identifier(ask):
    facts = [
        Fact("<a:1>", "rdfs:label", "Ostra"),
        Fact("<a:1>", "capital", "<a:2>"),
        Fact("<a:2>", "rdfs:label", "Ost"),
    ]
    assert said(ask("What is the capital of Xyz?", Override("link", entity="<a:1>", mention=(5, 6)), facts=facts)) == [
        "Ost"
    ]


def test_a_followed_path_gives_the_answer(ask):
    assert said(ask(MAYOR, Override("follow", "'Marn' >'capital' >'architect'"))) == ["Imre Quill"]


def test_evidence_can_be_pinned_dropped_and_removed(ask):
    assert GREW_UP in ask(READ).evidence
    assert ask(READ, Override("pin", evidence=RIVAL)).evidence[0] == RIVAL
    dropped, removed = (ask(READ, Override(action, evidence=GREW_UP)) for action in ("drop", "remove"))
    assert GREW_UP in dropped.pool
    assert GREW_UP not in (*dropped.evidence, *removed.pool)
    assert "Edda Marsh" not in said(ask(MAYOR, Override("drop", evidence=CAPITAL)))


def test_a_pick_comes_with_its_neighbours(ask):
    assert "Edda Marsh is a Canadian writer." in [sentence.text for sentence in ask(READ).surroundings]


def test_a_later_override_of_the_same_thing_replaces_the_earlier():
    ban, force, other = Override("ban", "a"), Override("force", "a"), Override("ban", "b")
    assert with_overrides([ban, other], [force]) == (other, force)


def test_bad_overrides_and_settings_name_their_fault(ask):
    with pytest.raises(HoplensError, match="needs its `evidence`"):
        Override("pin")
    with pytest.raises(HoplensError, match="no words 41 to 50"):
        ask(MAYOR, Override("link", entity="Marn", mention=(40, 50)))
    with pytest.raises(HoplensError, match="question's text"):
        ask(MAYOR, Override("relabel", analysis=Sentence("Another")))
    with pytest.raises(HoplensError, match="min_gain is nan"):
        Settings(min_gain=float("nan"))


@pytest.mark.parametrize(
    ("stage", "question", "expected", "overrides", "changes"),
    [
        ("not in the knowledge", MAYOR, "Edda Marsh", [], {"facts": FACTS[1:7]}),
        ("not in the knowledge", MAYOR, "Nora Vance", [], {}),
        ("not linked", MAYOR, "Edda Marsh", [Override("link", entity="Lisland", mention=(8, 9))], {}),
        ("not retrieved", MAYOR, "Edda Marsh", [], {"settings": Settings("text")}),
        ("not retrieved", MAYOR, "Edda Marsh", [Override("remove", evidence=Evidence(FACTS[2]))], {}),
        (
            "not chosen",
            MAYOR,
            "Edda Marsh",
            [Override("ban", "'Marn' >'capital' >'mayor'"), Override("ban", "'Marn' <'country'")],
            {},
        ),
        ("stopped early", MAYOR, "Edda Marsh", [], {"settings": Settings(max_objects=1)}),
        ("stopped early", MAYOR, "Edda Marsh", [], {"settings": Settings(min_gain=50)}),
        ("stopped early", MAYOR, "Edda Marsh", [], {"settings": Settings(max_hops=1)}),
        ("filtered out", "Which town in Marn has the largest population?", "Tarn", [], {}),
        (
            "outranked",
            MAYOR,
            "Edda Marsh",
            [Override("follow", "'Marn' >'currency'"), Override("force", "'Marn' >'capital' >'mayor'")],
            {},
        ),
        ("not retrieved", READ, "Port Avel", [Override("drop", evidence=GREW_UP)], {}),
    ],
)
def test_why_not_names_the_stage_and_its_fork_brings_the_answer(
    ask, shipped_model, stage, question, expected, overrides, changes
):
    facts = changes.get("facts", FACTS)
    diagnosis = why_not(ask(question, *overrides, **changes), [expected], shipped_model, MemoryKnowledge(facts))
    assert diagnosis.stage == stage
    assert diagnosis.way
    assert expected in said(ask(question, *diagnosis.fork.overrides, facts=facts, settings=diagnosis.fork.settings))


def test_why_not_follows_a_sentence_through_the_reading(ask, shipped_model):
    def diagnosed(expected):
        return why_not(ask(READ), [expected], shipped_model, MemoryKnowledge())

    stages = [diagnosed(answer).stage for answer in ("port avel", "Tarnmouth", "1994", "Atlantis")]
    assert stages == ["answered", "not chosen", "misread", "not in the knowledge"]
    assert diagnosed("Tarnmouth").fork.overrides == (Override("pin", evidence=RIVAL),)
    with pytest.raises(HoplensError, match="Name the answer"):
        diagnosed(" ")
