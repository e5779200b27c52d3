"""From SQLite into PostgreSQL."""

import pytest
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from hoplens.annotations import Fact, HoplensError, Question, RunInputs, Sentence, Settings, Trace
from hoplens.annotations.evaluation import Plan
from hoplens.annotations.formats.document_json import document_from_sentences
from hoplens.app.editing import label_sets
from hoplens.app.importing import add_records
from hoplens.app.moving import move_to_postgres
from hoplens.app.project import Project
from hoplens.app.team.accounts import add_account
from hoplens.db.schema import metadata

TRACE = Trace(2, Question("Who?"), RunInputs(annotator="me"), Sentence("Who?"))
PLAN = Plan("set", Settings(), "", 1, 0)


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path) as project:
        project.knowledge.add_facts(
            [Fact("Zed", "on", "Avel"), Fact("abe", "on", "Avel"), Fact("Ärn", "{a,b}", "NULL")]
        )
        add_records(project, "documents", [document_from_sentences("Avel", ["Boats leave Avel daily."])], "notes")
        add_records(project, "questions", [Question("Who is on Avel?", answers=("Zed",))], "set")
        label_sets.add_label(project, "entities", "Boat")
        project.runs.add(TRACE)
        project.evaluations.store.remove(project.evaluations.store.add(PLAN, "me"))
        add_account(project, "me", "admin", None)
        add_account(project, "ada", "admin", "a long password")
        yield project


def rows(project):
    with project.database.read() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
        }


def test_everything_arrives_and_work_goes_on_there(project, new_postgres_url):
    move_to_postgres(project.folder, new_postgres_url())
    with Project.open(project.folder) as moved:
        assert moved.database.engine.dialect.name == "postgresql"
        assert rows(moved) == rows(project)
        assert [one.text for one in moved.knowledge.search("boat", 5)] == ["Boats leave Avel daily."]
        assert (moved.runs.add(TRACE), moved.evaluations.store.add(PLAN, "me")) == (2, 2)
        add_records(moved, "documents", [document_from_sentences("Marn", ["A boat sank."])], "notes")
        assert len(moved.knowledge.search("boat", 5)) == 2
    with pytest.raises(IntegrityError, match="has moved"):
        project.runs.add(TRACE)


def test_a_database_in_use_is_left_alone(project, new_postgres_url, tmp_path):
    with Project.create(tmp_path / "other", database=(url := new_postgres_url())) as other:
        other.runs.add(TRACE)
        with pytest.raises(HoplensError, match="holds a project already"):
            move_to_postgres(project.folder, url)
        assert other.knowledge.counts().facts == 0


@pytest.mark.parametrize(
    ("fact", "cause"), [(Fact("a", "b", "c\0"), "NUL|0x00"), (Fact("a", "b", str(7**4000)), "2,700 bytes")]
)
def test_what_postgresql_cannot_hold_is_named_and_nothing_moves(project, new_postgres_url, fact, cause):
    project.knowledge.add_facts([Fact(fact.head, fact.tail[::-1], fact.tail)])
    with pytest.raises(HoplensError, match=cause):
        move_to_postgres(project.folder, new_postgres_url())
    with Project.open(project.folder) as same:
        assert same.runs.add(TRACE) == 2


@pytest.mark.parametrize(
    "url", ["mysql://ada:secret@127.0.0.1/x", "secret", "postgresql://ada:secret@127.0.0.1:{port}/absent"]
)
def test_a_wrong_url_is_named_without_its_password(project, new_postgres_url, url):
    port = new_postgres_url().rpartition(":")[2].partition("/")[0]
    with pytest.raises(HoplensError, match=r"PostgreSQL|cannot be opened") as error:
        move_to_postgres(project.folder, url.format(port=port))
    assert "secret" not in str(error.value)
