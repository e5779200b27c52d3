"""Chains and answers from text, by the shipped weights, on documents that they have never seen."""

import sys

import pytest
from msgspec.structs import replace

from hoplens.annotations import Document, Fact, Override, Question, RunInputs, Settings
from hoplens.model import MemoryKnowledge, run
from hoplens.model.answering.answer import TOO_LITTLE

DOCUMENTS = (
    Document("Salt Road", "Salt Road is a 1994 novel by Edda Marsh. It has twelve chapters."),
    Document("Glass Road", "Glass Road is a street in Lisle. It is paved with cobbles."),
    Document("Edda Marsh", "Edda Marsh (born 3 May 1951) is a Canadian writer. She grew up in Port Avel."),
    Document("Oswin Hale", "Oswin Hale (born 9 June 1922) is a Scottish writer. He keeps bees."),
    Document("Tarn Mill", "Tarn Mill is a water mill in Lisle. It closed because the river silted up."),
)
FACTS = [Fact("Marn", "capital", "Avel"), Fact("Lisland", "capital", "Lisle"), Fact("Marn", "currency", "crown")]


def ask(model, question, knowledge=None, **settings):
    question = Question(question) if isinstance(question, str) else question
    return list(run(question, RunInputs(Settings(**settings)), model, knowledge or MemoryKnowledge((), DOCUMENTS)))[-1]


def cited(trace):
    return {(item.sentence.title, item.sentence.position) for item in trace.evidence}


@pytest.mark.parametrize("reader", ["hub", "own"])
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("In which town did the author of the novel Salt Road grow up?", "Port Avel"),
        ("Who was born first, Edda Marsh or Oswin Hale?", "Oswin Hale"),
        ("Are Edda Marsh and Oswin Hale both writers?", "yes"),
    ],
)
def test_a_question_is_answered_from_its_own_paragraphs(shipped_model, question, answer, reader):
    trace = ask(shipped_model, Question(question, context=DOCUMENTS), MemoryKnowledge(), reader=reader)
    assert trace.answers[0].text == answer
    assert trace.reader == (None if "born first" in question else reader)  # years are compared, not read


def test_empty_paragraphs_repeated_titles_and_a_very_long_paragraph_are_read(shipped_model):
    long = Document("Salt Road", "The wind blew over the plain for a day. " * 90 + "Salt Road was printed in Marnby.")
    context = (Document("Salt Road", ""), DOCUMENTS[0], long, Document("", "  "))
    trace = ask(shipped_model, Question("Where was Salt Road printed?", context=context))
    assert trace.answers[0].text == "Marnby"
    assert ("Salt Road", 90) in cited(trace)


def test_a_second_hop_reaches_a_document_that_shares_no_word_with_the_question(shipped_model):
    documents = [
        Document("Salt Road", "Salt Road is a novel by Edda Marsh."),
        Document("Edda Marsh", "Edda Marsh keeps bees."),
    ]
    trace = ask(shipped_model, "Is Salt Road's author an apiarist?", MemoryKnowledge((), documents))
    second = next(passage for passage in trace.passages if passage.title == "Edda Marsh")
    assert (second.hop, second.way, second.source.title) == (2, "name", "Salt Road")


def test_one_sentence_is_chain_enough_for_a_simple_question(shipped_model):
    trace = ask(shipped_model, "Why did Tarn Mill close?")
    assert "the river silted up" in trace.answers[0].text
    assert cited(trace) == {("Tarn Mill", 1)}


def test_the_answer_depends_on_the_chain_alone(shipped_model):
    question = Question("In which town did the author of the novel Salt Road grow up?", context=DOCUMENTS)
    whole = ask(shipped_model, question)
    fewer = ask(shipped_model, replace(question, context=(DOCUMENTS[0], DOCUMENTS[2])))
    assert (cited(whole), whole.answers) == (cited(fewer), fewer.answers)


def test_a_pick_that_the_chain_does_not_need_is_left_out_unless_it_is_pinned(shipped_model, monkeypatch):
    question = Question("In which town did the author of the novel Salt Road grow up?", context=DOCUMENTS)
    needed = cited(ask(shipped_model, question))
    monkeypatch.setattr("hoplens.model.answering.chain.EAGERNESS", 12)  # of the first picking alone
    trace = ask(shipped_model, question)
    assert cited(trace) == needed
    assert trace.left_out
    assert set(trace.left_out) <= set(trace.pool) - set(trace.evidence)

    pinned = RunInputs(overrides=(Override("pin", evidence=trace.left_out[0]),))
    assert trace.left_out[0] in list(run(question, pinned, shipped_model, MemoryKnowledge()))[-1].evidence


def test_a_question_that_the_text_does_not_answer_gets_no_answer(shipped_model):
    assert not ask(shipped_model, "Who is the husband of Edda Marsh?").answers


@pytest.mark.parametrize("question", ["When was the writer Tomas Marsh born?", "Which novel did Edda Quill write?"])
def test_text_about_someone_who_shares_half_a_name_gives_no_answer(shipped_model, question):
    assert not ask(shipped_model, question).answers


def test_a_surname_alone_may_stand_for_the_whole_name(shipped_model):
    notes = MemoryKnowledge((), [Document("Notes", "Marsh was born in Port Avel in 1951. The town had one school.")])
    assert ask(shipped_model, "Where was Edda Marsh born?", notes).answers[0].text == "Port Avel"


def test_a_path_that_skips_part_of_the_question_does_not_stand_in_for_reading(shipped_model, monkeypatch):
    monkeypatch.setattr(
        sys.modules[run.__module__], "answered_by_reading", lambda t, *_: replace(t, no_answer=TOO_LITTLE)
    )
    film = MemoryKnowledge((), [Document("Dry Harbour", "Dry Harbour is a 1961 film written by Ila Renn.")])
    trace = ask(shipped_model, "Which film did Ila Renn write the story for", film)
    assert trace.proposals and not trace.answers


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Salt Road is a novel.", "supports"),
        ("Edda Marsh was born in 1980.", "refutes"),
        ("Oswin Hale owns a red bicycle.", "not enough info"),
        ("The capital of Marn is Avel.", "supports"),
        ("The capital of Marn is Lisle.", "refutes"),
        ("The capital of Lisland is Avel.", "refutes"),
        ("The capital of Lisland is not Avel.", "supports"),
    ],
)
def test_a_statement_gets_a_verdict(shipped_model, claim, verdict):
    trace = ask(shipped_model, claim, MemoryKnowledge(FACTS, DOCUMENTS))
    assert (trace.is_claim, trace.answers[0].text) == (True, verdict)


def test_a_claim_that_nothing_speaks_of_is_left_open(shipped_model):
    trace = ask(shipped_model, Question("zebras fly", is_claim=True), MemoryKnowledge())
    assert (trace.answers[0].text, trace.evidence) == ("not enough info", [])


@pytest.mark.parametrize(("town", "answer"), [("Avel", "yes"), ("Lisle", "no")])
def test_a_yes_or_no_question_is_judged_from_facts(shipped_model, town, answer):
    trace = ask(shipped_model, f"Is {town} the capital of Marn?", MemoryKnowledge(FACTS))
    assert [found.text for found in trace.answers] == [answer]
    assert all(item.fact for item in trace.evidence)


def test_a_yes_or_no_comparison_of_facts_is_declined_not_guessed(shipped_model):
    facts = [Fact("Avel", "population", "900"), Fact("Lisle", "population", "4000")]
    assert "larger" in ask(shipped_model, "Is Avel larger than Lisle?", MemoryKnowledge(facts)).no_answer


@pytest.mark.parametrize("request_", ["Name the capital of Marn.", "Can you name the capital of Marn?"])
def test_a_request_is_no_claim(shipped_model, request_):
    assert ask(shipped_model, request_, MemoryKnowledge(FACTS)).answers[0].text == "Avel"


def test_a_chain_mixes_a_sentence_and_a_fact(shipped_model):
    knowledge = MemoryKnowledge(FACTS, [Document("Avel Bridge", "Avel Bridge is a stone bridge located in Marn.")])
    trace = ask(shipped_model, "What is the currency of the land where Avel Bridge is located?", knowledge)
    assert trace.answers[0].text == "crown"
    assert sorted(bool(item.fact) for item in trace.evidence) == [False, True]


@pytest.mark.parametrize(("kind", "answer"), [("country", "Marn"), ("city", "Avel")])
def test_a_path_goes_on_to_the_kind_of_thing_that_is_asked_for(shipped_model, kind, answer):
    knowledge = MemoryKnowledge([Fact("Tern Mills", "headquarters", "Avel"), Fact("Avel", "country", "Marn")])
    trace = ask(shipped_model, f"In which {kind} is the headquarters of Tern Mills?", knowledge)
    assert trace.answers[0].text == answer


def test_why_is_not_answered_with_an_entity(shipped_model):
    knowledge = MemoryKnowledge((), [Document("Tarn Mill", "Mara Quill built Tarn Mill to grind the abbey's corn.")])
    trace = ask(shipped_model, "Why was Tarn Mill built?", knowledge)
    assert trace.answer_type == "span"
    assert "grind" in trace.answers[0].text


def test_a_neighbours_neighbour_is_no_neighbour(shipped_model):
    knowledge = MemoryKnowledge([Fact("Marn", "borders", "Lisland"), Fact("Lisland", "borders", "Ostra")])
    assert "yes" not in [found.text for found in ask(shipped_model, "Does Marn border Ostra?", knowledge).answers]


@pytest.mark.parametrize(
    "question", ["What is the capital of Zorvia?", "Which Zorvian town has the largest population?"]
)
def test_an_unknown_name_is_not_ignored(shipped_model, question):
    facts = [
        Fact(town, *rest)
        for town, people in (("Avel", "9"), ("Lisle", "4"))
        for rest in (("instance of", "town"), ("population", people))
    ]
    documents = [Document("Tarn", "Tarn is an ancient city. It was the capital of the Marnish kings.")]
    assert not ask(shipped_model, question, MemoryKnowledge(facts, documents)).answers
