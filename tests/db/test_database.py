import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import msgspec
import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from hoplens.annotations import HoplensError, Question, RunInputs, Sentence, Trace
from hoplens.app.project import Project
from hoplens.db.database import MIGRATIONS, Database
from hoplens.db.labels import LabelStore
from hoplens.db.questions import QuestionStore
from hoplens.db.runs import RunStore
from hoplens.db.schema import metadata


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path / 'test.db'}"


def test_the_migrations_make_the_tables_that_the_stores_declare(tmp_path, database_setting):
    options = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("sentence_index")}
    with Project.create(tmp_path, database=database_setting) as project, project.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_opening_a_current_database_does_not_import_alembic(url):
    Database.open(url).close()
    script = f"import sys, hoplens.db.database as d; d.Database.open({url!r}); sys.exit('alembic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_newer_releases_database_is_refused(database_url):
    with Database.open(database_url).write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(HoplensError, match="newer release"):
        Database.open(database_url)


def test_a_file_that_is_no_database_is_refused(url, tmp_path):
    (tmp_path / "test.db").write_text("Not a database. " * 100)
    with pytest.raises(HoplensError, match="cannot be opened"):
        Database.open(url)


def test_nested_writes_are_all_or_nothing(database_url):
    labels = LabelStore(Database.open(database_url))
    with pytest.raises(ZeroDivisionError), labels.database.write():
        labels.add([Sentence("kept?")], "file")
        raise ZeroDivisionError
    assert (list(labels.sentences("me")), labels.revision()) == ([], 0)


def test_threads_and_processes_write_in_turn(database_url):
    labels, elsewhere = LabelStore(Database.open(database_url)), LabelStore(Database.open(database_url))
    with ThreadPoolExecutor(8) as threads:
        added = sum(threads.map(lambda n: (labels, elsewhere)[n % 2].add([Sentence(str(n))], "file"), range(40)))
    assert added == labels.revision() == len(list(labels.sentences("me"))) == 40


def test_repeats_within_a_file_are_kept_and_the_same_file_again_adds_nothing(url):
    labels = LabelStore(Database.open(url))
    given = [Sentence("Thanks", id="1"), Sentence("Hi"), Sentence("Thanks", id="2"), Sentence("Hi")]
    assert (labels.add(given, "file"), labels.add(given, "file")) == (4, 0)
    assert list(labels.sentences("me")) == given


@contextmanager
def at_revision(url, revision):
    with create_engine(url).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, revision)
        yield connection


def test_runs_from_before_there_were_teams_stay_their_annotators(url):
    trace = Trace(2, Question("Who?"), RunInputs(annotator="ada"), Sentence("Who?"))
    with at_revision(url, "0004") as connection:
        row = (1.0, "Who?", 2, zlib.compress(msgspec.json.encode(trace)))
        connection.exec_driver_sql("INSERT INTO runs (made_at, question, format, trace) VALUES (?, ?, ?, ?)", row)
    store = RunStore(Database.open(url))
    assert (store.get(1), len(store.recent(annotator="ada")), store.recent(annotator="bo")) == (trace, 1, [])


def test_questions_from_before_there_were_sets_open_as_one_set(url):
    with at_revision(url, "0003") as connection:
        row = (b"digest", zlib.compress(b'{"text": "Who?", "answers": ["Ada"]}'), "Who?")
        connection.exec_driver_sql("INSERT INTO questions (digest, question, text) VALUES (?, ?, ?)", row)
    store = QuestionStore(Database.open(url))
    assert (store.sets(), next(store.all()).answers) == ({"imported questions": 1}, ("Ada",))
