"""Changing facts and documents, and taking the changes back."""

import random

import pytest
from sqlalchemy import select

from hoplens.annotations import Document, Fact, HoplensError, Question, SentenceReference
from hoplens.app import Project
from hoplens.app.importing import add_records
from hoplens.app.knowledge.changing import change_document, change_fact, knowledge_history, take_back
from hoplens.app.knowledge.looking import facts_of, find_knowledge, stored_document
from hoplens.db.knowledge_tables import hops, names

MILL = Document("Tarn Mill", "It is a mill. It stands in Lisle. It closed in 1950.")
CITING = Question("When did it close?", answers=("1950",), evidence_sentences=(SentenceReference("Tarn Mill", 2),))


@pytest.fixture
def project(tmp_path, database_setting):
    with Project.create(tmp_path / "project", database=database_setting) as project:
        yield project


def indexes(project):
    with project.database.read() as connection:
        return [set(connection.execute(select(table))) for table in (hops, names)]


def found(project, words):
    return [sentence.text for sentence in project.knowledge.search(words, 9)]


def test_after_any_changes_the_indexes_are_those_of_a_fresh_import(project, tmp_path):
    chance, words = random.Random(0), ["Avel", "avel", "Marn", "Tarn Mill"]
    add_records(project, "documents", [MILL], "notes")
    for _ in range(150):
        fact = Fact(chance.choice(words), chance.choice(["near", "alias"]), chance.choice(words))
        held = list(project.knowledge.facts())
        if held and chance.random() < 0.6:
            change_fact(project, chance.choice(held), None if fact in held or chance.random() < 0.7 else fact)
        elif fact not in held:
            change_fact(project, None, fact)
        if chance.random() < 0.1:
            with Project.create(tmp_path / str(project.knowledge.revision() + chance.random())) as fresh:
                fresh.knowledge.add_facts(project.knowledge.facts())
                fresh.knowledge.add_documents(project.knowledge.documents())
                assert indexes(project) == indexes(fresh)


def test_a_fix_is_in_the_history_and_can_be_taken_back_once(project):
    wrong, right = Fact("Marn", "capital", "Lisle"), Fact("Marn", "capital", "Avel")
    project.knowledge.add_facts([wrong])
    change_fact(project, wrong, Fact("Marn", "capital", " Avel "))
    ((number, change),) = knowledge_history(project)
    assert (change.facts, change.annotator, list(project.knowledge.facts())) == ((wrong, right), "me", [right])
    take_back(project, number)
    with pytest.raises(HoplensError, match="no longer holds"):
        take_back(project, number)
    assert (list(project.knowledge.facts()), len(knowledge_history(project))) == ([wrong], 2)


def test_a_refused_fix_changes_nothing(project):
    facts = [Fact("Marn", "capital", "Avel"), Fact("Marn", "capital", "Lisle")]
    project.knowledge.add_facts(facts)
    for after, message in ((facts[1], "already holds"), (Fact("Marn", " ", "Avel"), "must hold something")):
        with pytest.raises(HoplensError, match=message):
            change_fact(project, facts[0], after)
    assert (list(project.knowledge.facts()), knowledge_history(project)) == (facts, [])


def test_a_changed_document_is_searched_and_cited_as_it_now_is(project):
    number = change_document(project, None, MILL)
    project.questions.add([CITING])
    after = Document("Old Mill", "Mara built it. " + MILL.text.replace("Lisle", "Avel"))
    assert change_document(project, stored_document(project, number), after) == number
    assert (found(project, "Lisle"), found(project, "Avel")) == ([], ["It stands in Avel."])
    assert project.knowledge.entities_named(["tarn mill", "old mill"]) == {"old mill": ["Old Mill"]}
    assert next(project.questions.all()).evidence_sentences == (SentenceReference("Old Mill", 3),)
    assert project.labels.with_text("Mara built it.", "me")
    take_back(project, knowledge_history(project)[0][0])
    assert (stored_document(project, number).text, list(project.questions.all())) == (MILL.text, [CITING])


def test_a_cited_sentence_cannot_be_taken_away(project):
    before = stored_document(project, change_document(project, None, MILL))
    project.questions.add([CITING])
    for after in (None, Document(MILL.title, "It is a mill. It stands in Lisle.")):
        with pytest.raises(HoplensError, match="When did it close"):
            change_document(project, before, after)
    assert list(project.knowledge.documents()) == [before]


def test_a_persons_sentence_bounds_outlast_a_change_elsewhere(project):
    text = "One. Two. Three. Four. Five."
    own = Document("Count", text, ((0, 9), (10, 16), (17, 22), (23, 28)))
    project.knowledge.add_documents([own])
    number = change_document(project, own, Document("Count", text.replace("Five", "Five. Six")))
    assert stored_document(project, number).sentences == ["One. Two.", "Three.", "Four.", "Five.", "Six."]


def test_an_edit_of_a_stale_copy_is_refused(project):
    before = stored_document(project, change_document(project, None, MILL))
    change_document(project, before, Document("Tarn Mill", "First."))
    with pytest.raises(HoplensError, match="changed or removed since"):
        change_document(project, before, Document("Tarn Mill", "Second."))


def test_entities_relations_and_documents_are_found(project):
    project.knowledge.add_facts([Fact("<a:1>", "rdfs:label", "Port Lisle"), Fact("<a:1>", "100%_share", "Lisle")])
    add_records(project, "documents", [MILL], "notes")

    def listed(shelf, typed):
        return [entry.name for entry in find_knowledge(project, shelf, typed)]

    assert (listed("entities", "lis"), listed("relations", "share")) == (["Lisle", "Port Lisle"], ["100%_share"])
    assert (listed("documents", "closed"), listed("documents", "%")) == (["Tarn Mill"], [])
    about = facts_of(project, "entities", "Lisle", 9)
    assert (about.names, [entry.name for entry in about.documents]) == ({"<a:1>": "Port Lisle"}, ["Tarn Mill"])
