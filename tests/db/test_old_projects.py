"""`projects/` holds a small project of each schema, made by the code of that time. A new schema adds one."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from hoplens.annotations import Fact, Span
from hoplens.app import Project
from hoplens.app.backups import restore
from hoplens.app.editing.actions import undo
from hoplens.db.database import MIGRATIONS

SCHEMAS = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/0*.py"))


def zipped(schema):
    return Path(__file__).with_name("projects") / f"{schema}.zip"


def assert_whole(project, schema):
    assert next(project.labels.sentences("me")).entities == (Span(0, 1, "PER"),)
    if schema > "0001":
        assert list(project.knowledge.facts()) == [Fact("Avel", "founder", "Imre")]
        assert [found.text for found in project.knowledge.search("ports", 5)] == ["Avel is a port."]
        assert [question.answers for question in project.questions.all()] == [("Imre",)]
        assert project.runs.get(1).question.text == "Who founded Avel?"
    undo(project)
    assert next(project.labels.sentences("me")).entities == ()


@pytest.mark.parametrize("schema", SCHEMAS)
def test_it_opens_whole_and_is_backed_up_before_it_is_migrated(schema, tmp_path):
    ZipFile(zipped(schema)).extractall(folder := tmp_path / "project")
    with Project.open(folder) as project:
        assert_whole(project, schema)
    backups = list(folder.glob("backups/*"))
    assert len(backups) == (schema != SCHEMAS[-1])
    for backup in backups:
        restore(backup, tmp_path / "again")
        with Project.open(tmp_path / "again") as project:
            assert_whole(project, schema)


def test_an_old_backup_is_restored_into_either_database(tmp_path, database_setting):
    with Project.create(tmp_path, database=database_setting) as project:
        restore(zipped("0002"), tmp_path)
        assert_whole(project, "0002")


def test_what_was_there_before_sources_stays_when_a_file_that_repeats_it_is_removed(tmp_path):
    ZipFile(zipped("0005")).extractall(tmp_path)
    (tmp_path / "more.tsv").write_text("Avel\tfounder\tImre\nAvel\triver\tOrm\n")
    with Project.open(tmp_path) as project:
        project.import_files(tmp_path / "more.tsv")
        assert project.remove_source("more.tsv") == {"facts": 1}
        assert project.remove_source("asked.jsonl") == {"questions": 1, "sentences": 1}
        assert list(project.knowledge.facts()) == [Fact("Avel", "founder", "Imre")]
