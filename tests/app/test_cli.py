import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from hoplens.annotations import Answer, Question, RunInputs, Sentence, Trace
from hoplens.app import Project
from hoplens.app.cli import main

FACTS = "Norway\tcapital\tOslo\nNorway\tcurrency\tKrone\n"
MARKUP = "$5 or $6, *a* [bold]b[/bold] [/x] :smile:"


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def hoplens(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds `facts.tsv`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOPLENS_DEMO", str(tmp_path / "demo"))
    monkeypatch.delenv("HOPLENS_DEBUG", raising=False)
    Path("facts.tsv").write_text(FACTS)

    def hoplens(*arguments):
        monkeypatch.setattr(sys, "argv", ["hoplens", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Result(exit.value.code, *capsys.readouterr())

    return hoplens


@pytest.fixture
def in_project(hoplens):
    assert hoplens("init", "work").status == 0
    return lambda *arguments: hoplens("-p", "work", *arguments)


def modules_after(code: str) -> set[str]:
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    )


def test_help_imports_nothing_slow():
    loaded = modules_after("from hoplens.app.cli import cli; cli(['--help'])")
    assert "typer" in loaded
    assert not loaded & {"sqlalchemy", "numpy", "spacy", "torch", "streamlit"}


def test_importing_facts_loads_no_model_and_no_alembic(in_project):
    loaded = modules_after("from hoplens.app.cli import cli; cli(['-p', 'work', 'import', 'facts.tsv'])")
    assert "sqlalchemy" in loaded
    assert not loaded & {"alembic", "hoplens.model", "spacy", "torch", "streamlit"}


def test_the_command_line_tokenises_without_torch():
    loaded = modules_after("from hoplens.app import startup; startup.keep_torch_out_of_spacy(); import spacy")
    assert "spacy" in loaded
    assert "torch" not in loaded


def test_facts_go_in_once_and_come_out(in_project):
    assert in_project("import", "facts.tsv") == (0, "facts.tsv: 2 facts added.\n", "")
    assert in_project("import", "facts.tsv").out == "facts.tsv: 0 facts added, 2 already there.\n"
    assert in_project("export", "out.tsv", "--as", "facts") == (0, "", "out.tsv: 2 facts written.\n")
    assert Path("out.tsv").read_text() == FACTS


def test_what_is_not_kept_is_reported(in_project):
    sentence = {"text": "Oslo", "tokens": [{"start": 0, "end": 4}], "entities": [{"start": 0, "end": 1, "label": "L"}]}
    Path("in.jsonl").write_text(json.dumps(sentence | {"meta": 1}))
    assert in_project("import", "in.jsonl").err == "Not kept from in.jsonl: values of the field 'meta' (1).\n"
    assert "Not held by out.conllu: entities (1)." in in_project("export", "out.conllu").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "facts.tsv", "missing.tsv"], "missing.tsv does not exist"),
        (["import", "work"], "work is not a regular file"),
        (["import", "facts.tsv", "--format", "xml"], "'xml' is not a format"),
        (["import", "facts.tsv", "--encoding", "utf-9"], "'utf-9' is not a known encoding"),
        (["import", "facts.tsv", "--as", "documents"], "facts.tsv, line 1: JSON is malformed"),
        (["export", "out.tsv"], "tsv is for facts: see --as"),
        (["export", "nowhere/out.jsonl"], "cannot be written"),
        (["predict", "facts.tsv", "-o", "out.jsonl"], "not recognised as questions"),
        (["eval", "missing.jsonl"], "does not exist"),
        (["analyze", "facts.tsv", "--format", "text", "-o", "out.xls"], "Name a .jsonl or .conllu file"),
        (["ask", "caf\udce9?"], "bytes that are not text"),
        (["init", "work"], "a project already"),
        (["init", "facts.tsv"], "cannot be made"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(in_project, arguments, message):
    status, out, err = in_project(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert sorted(path.name for path in Path().iterdir()) == ["facts.tsv", "work"]
    with Project.open("work") as project:
        assert project.knowledge.counts().facts == 0


def test_a_damaged_database_gets_a_message(in_project):
    Path("work/hoplens.db").write_text("not a database " * 100)
    status, _, err = in_project("export", "out.jsonl")
    assert (status, err.count("\n")) == (1, 1)
    assert "hoplens.db cannot be opened" in err


def test_an_unexpected_error_shows_its_traceback_only_on_request(in_project, monkeypatch):
    monkeypatch.setattr(Project, "export", lambda *_: 1 / 0)
    assert in_project("export", "out.jsonl").err.startswith("Error: division by zero (ZeroDivisionError).")
    monkeypatch.setenv("HOPLENS_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        in_project("export", "out.jsonl")


def test_text_is_printed_literally(in_project, monkeypatch):
    trace = Trace(1, Question("q"), RunInputs(), Sentence("q"), answers=(Answer(MARKUP + "\x1b[2J", 1.0),))
    monkeypatch.setattr(Project, "ask", lambda *_: trace)
    assert in_project("ask", "q").out == MARKUP + "\\x1b[2J  (1.00)\n"
    assert json.loads(in_project("ask", "q", "--json").out)["answers"][0]["text"] == MARKUP + "\x1b[2J"


def test_nothing_is_imported_into_the_demo_by_accident(hoplens):
    assert "hoplens init" in hoplens("import", "facts.tsv").err
    assert "not a project" in hoplens("-p", "typo", "export", "out.jsonl").err
    assert [path.name for path in Path().iterdir()] == ["facts.tsv"]


def test_the_app_opens_on_the_named_project_the_current_folder_or_the_demo(hoplens, monkeypatch):
    served = []
    monkeypatch.setattr("hoplens.app.server.serve", lambda project, *rest: served.append((project.folder.name, *rest)))
    hoplens("init", "work")
    hoplens()
    hoplens("-p", "work", "serve", "--port", "8123", "--no-browser")
    monkeypatch.chdir("work")
    hoplens()
    assert served == [("demo", None, True), ("work", 8123, False), ("work", None, True)]
