import json

import pytest

from hoplens.annotations import Document, Fact, Hop, HoplensError, Span
from hoplens.app.editing.items import search_of
from hoplens.app.editing.segmenting import split
from hoplens.app.knowledge.changing import change_document, change_fact


@pytest.fixture
def add(project, tmp_path):
    def add(name, *lines, **options):
        (tmp_path / name).write_text("".join(f"{json.dumps(one) if isinstance(one, dict) else one}\n" for one in lines))
        return project.import_files(tmp_path / name, **options)[0].added

    return add


def texts(me):
    return [sentence.text for sentence in me.sentences]


def test_facts_go_with_their_names_and_hops_unless_something_else_gave_them(project, add):
    change_fact(project, after=Fact("Avel", "mayor", "Bo"))
    add("a.tsv", "Avel\triver\tOrm", "Avel\tfounder\tImre", "Avel\tmayor\tBo", "Imre\talias\tthe Elder")
    add("b.tsv", "Avel\triver\tOrm")
    revision = project.knowledge.revision()
    assert project.sources()["a.tsv"] == {"facts": 4}
    assert project.remove_source("a.tsv") == {"facts": 2}
    assert project.knowledge.hops_from(["Avel"]) == [Hop("mayor"), Hop("river")]
    assert project.knowledge.entities_named(["imre", "the elder", "orm"]) == {"orm": ["Orm"]}
    assert project.knowledge.revision() > revision
    assert project.remove_source("b.tsv") == {"facts": 1}
    with pytest.raises(HoplensError, match="no source"):
        project.remove_source("b.tsv")


def test_a_document_stays_with_its_sentences_if_it_is_shared_or_has_been_edited(project, add, me):
    avel, orm, bo = ({"title": name, "text": f"{name} ist alt."} for name in ("Avel", "Orm", "Bo"))
    add("a.jsonl", avel, orm, bo)
    add("b.jsonl", orm)
    change_document(project, Document("Bo", "Bo ist alt."), Document("Bo", "Bo ist jung."))
    assert project.remove_source("a.jsonl") == {"documents": 1, "sentences": 2}
    assert [found.title for found in project.knowledge.search("alt", 5)] == ["Orm"]
    assert texts(me) == ["Orm ist alt.", "Bo ist jung."]
    assert project.remove_source("b.jsonl") == {"documents": 1, "sentences": 1}


def test_work_comes_back_with_its_file_and_the_rest_is_imported_anew(project, add, me):
    lines = [{"text": text, "label": [[0, 3, "PER"]]} for text in ("Ada kam", "Eva ging fort", "Uwe blieb")]
    add("a.jsonl", *lines)
    me.change(1, entities=(Span(1, 2, "ORG"),))
    split(project, 2, 4)
    assert project.remove_source("a.jsonl") == {"sentences": 3}
    assert (texts(me), project.sources(), search_of(project).status_counts()["new"]) == ([], {}, 0)
    assert add("renamed.jsonl", *lines, labels_as="suggestions") == 3
    assert texts(me) == ["Ada kam", "Eva", "ging fort", "Uwe blieb"]
    assert (me.entities[0], me.entities[3]) == ((Span(1, 2, "ORG"),), (Span(0, 1, "PER", confidence=0.9),))
    assert project.remove_source("renamed.jsonl") == {"sentences": 3}


def test_questions_leave_their_set_and_come_back(project, add):
    first, second = {"question": "Wer?", "answers": ["Ada"]}, {"question": "Wo?"}
    add("a.jsonl", first, second)
    add("b.jsonl", second)
    assert project.remove_source("a.jsonl") == {"questions": 1, "sentences": 1}
    assert (project.questions.sets(), project.questions.count()) == ({"b.jsonl": 1}, 1)
    assert add("a.jsonl", first, second) == 1
    assert [question.text for question in project.questions.all()] == ["Wer?", "Wo?"]
