from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from hoplens.annotations import Document, Fact, HoplensError, Question, RunInputs, Sentence, Trace
from hoplens.app import Project
from hoplens.app.backups import restore
from hoplens.app.importing import add_records
from hoplens.app.team.accounts import add_account, password_fits

PASSWORD = "a long enough phrase"
TRACE = Trace(2, Question("Who?"), RunInputs(), Sentence("Who?"))


@pytest.fixture
def project(tmp_path, database_setting):
    with Project.create(tmp_path / "project", language="de", database=database_setting) as project:
        add_records(project, "documents", [Document("Avel", "Avel ist alt. Avel hat einen Hafen.")], "towns")
        add_records(project, "facts", [Fact("Avel", "river", "Orm")], "facts")
        project.runs.add(TRACE)
        project.version_files.folder.mkdir()
        project.version_files.labels(1).write_bytes(b"weights")
        yield project


def contents(project):
    knowledge = project.knowledge
    found = knowledge.search("Hafen", 9), list(project.labels.sentences("me")), project.sources()
    return *found, list(knowledge.facts()), project.runs.get(1), project.version_files.labels(1).read_bytes()


def test_a_backup_makes_a_new_project_without_secrets(project, tmp_path):
    add_account(project, "me", "admin", PASSWORD)
    token = project.accounts.open_session("me")
    (project.folder / "secrets.toml").write_text("")
    project.back_up(path := tmp_path / "backup.zip")
    assert ZipFile(path).namelist() == ["hoplens.toml", "hoplens.db", "versions/1-labels.safetensors"]
    assert (b"postgres" not in ZipFile(path).read("hoplens.toml"), path.stat().st_mode & 0o077) == (True, 0)
    restore(path, tmp_path / "new")
    with Project.open(tmp_path / "new") as new:
        assert (contents(new), new.language) == (contents(project), "de")
        assert password_fits(new, "me", PASSWORD) and not new.accounts.signed_in_with(token)


def test_an_open_project_sees_a_restore_and_what_it_replaced_is_kept(project, tmp_path):
    project.back_up(tmp_path / "backup.zip")
    before, identity = contents(project), project.labels.identity()
    add_records(project, "documents", [Document("Orm", "Kein Hafen.")], "later")
    project.version_files.labels(1).write_bytes(b"other")
    later, revisions = contents(project), project.knowledge.revision()
    restore(tmp_path / "backup.zip", project.folder)
    assert contents(project) == before != later
    assert project.knowledge.revision() > revisions and project.runs.add(TRACE) > 1
    with Project.open(project.folder) as again:
        assert (again.labels.identity(), again.database.name) == (identity, project.database.name)
    restore(next(project.folder.glob("backups/before-restore-*")), project.folder)
    assert contents(project) == later


def test_a_backup_made_during_writes_is_of_one_moment(project, tmp_path):
    def write():
        for number in range(40):
            add_records(project, "documents", [Document(str(number), f"Satz {number}.")], "stream")

    with ThreadPoolExecutor() as threads:
        writing = threads.submit(write)
        project.back_up(tmp_path / "backup.zip")
        writing.result()
    restore(tmp_path / "backup.zip", tmp_path / "new")
    with Project.open(tmp_path / "new") as new:
        assert new.knowledge.counts().sentences == len(list(new.labels.sentences("me")))


@pytest.mark.parametrize("damage", ["cut short", "no database", "not a database"])
def test_a_damaged_backup_changes_nothing(project, tmp_path, damage):
    project.back_up(path := tmp_path / "backup.zip")
    before = contents(project)
    if damage == "cut short":
        path.write_bytes(path.read_bytes()[:-200])
    else:
        with ZipFile(path, "w") as archive:
            archive.writestr("hoplens.toml", "")
            archive.writestr("other" if damage == "no database" else "hoplens.db", "Not a database. " * 100)
    with pytest.raises(HoplensError, match=r"cannot be|has no hoplens\.db"):
        restore(path, project.folder)
    assert contents(project) == before
