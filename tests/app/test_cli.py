import io
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from hoplens.annotations import Answer, Question, RunInputs, Sentence, Trace
from hoplens.annotations.formats import read_sentences
from hoplens.app import Project
from hoplens.app.cli import main
from hoplens.app.predicting import prediction
from hoplens.model.processes import ALONE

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
    assert not loaded & {"alembic", "hoplens.model.runtime", "onnxruntime", "spacy", "torch", "streamlit"}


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
    Path("in.jsonl").write_text(json.dumps(sentence))
    Path("in.csv").write_text("head,relation,tail,note\nOslo,in,Norway,checked\n")
    assert in_project("import", "in.jsonl", "in.csv").err == "Not kept from in.csv: cells in other columns (1).\n"
    assert "Not held by out.conllu: entities (1)." in in_project("export", "out.conllu").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "facts.tsv", "missing.tsv"], "missing.tsv does not exist"),
        (["import", "work"], "work holds no .txt or .md files"),
        (["predict", "work", "-o", "out.jsonl"], "work is a folder"),
        (["predict", "facts.tsv", "-o", "out.json", "--format", "xml"], "Choose from: jsonl, hotpotqa"),
        (["import", "facts.tsv", "--format", "xml"], "'xml' is not a format"),
        (["import", "facts.tsv", "--encoding", "utf-9"], "'utf-9' is not a known encoding"),
        (["import", "facts.tsv", "--as", "documents"], "is not recognised as documents"),
        (["export", "out.tsv"], "tsv is for facts: see --as"),
        (["export", "nowhere/out.jsonl"], "cannot be written"),
        (["predict", "facts.tsv", "-o", "out.jsonl"], "not recognised as questions"),
        (["eval", "missing.jsonl"], "does not exist"),
        (["analyze", "facts.tsv", "--format", "text", "-o", "out.xls"], "End the name in .jsonl, .conllu"),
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


def test_a_claim_is_asked_as_one(in_project, monkeypatch):
    asked = []
    trace = Trace(1, Question("q"), RunInputs(), Sentence("q"))
    monkeypatch.setattr(Project, "ask", lambda _, question, *rest: asked.append(question) or trace)
    assert in_project("ask", "--claim", "Oslo is big.", "--json").status == 0
    with Project.open("work") as project:
        project.check("Oslo is big.")
    assert asked == [Question("Oslo is big.", is_claim=True)] * 2


def test_nothing_is_imported_into_the_demo_by_accident(hoplens):
    assert "hoplens init" in hoplens("import", "facts.tsv").err
    assert "not a project" in hoplens("-p", "typo", "export", "out.jsonl").err
    assert [path.name for path in Path().iterdir()] == ["facts.tsv"]


def test_the_app_opens_on_the_named_project_the_current_folder_or_the_demo(hoplens, monkeypatch):
    served = []
    monkeypatch.setattr("hoplens.app.server.serve", lambda one, *rest: served.append((one.folder.name, *rest[:2])))
    hoplens("init", "work")
    hoplens()
    hoplens("-p", "work", "serve", "--port", "8123", "--no-browser")
    monkeypatch.chdir("work")
    hoplens()
    assert served == [("demo", None, True), ("work", 8123, False), ("work", None, True)]


def test_sources_are_listed_and_removed_and_a_backup_brings_them_back(in_project):
    Path("bad.tsv").write_text("Oslo\tin\tNorway\nOslo\nBergen\n")
    assert in_project("import", "bad.tsv").err.count("\n") == 3
    assert in_project("import", "bad.tsv", "--skip-invalid").out == "bad.tsv: 1 fact added, 2 invalid and skipped.\n"
    assert in_project("backup", "all.zip").status == 0
    assert in_project("sources", "--remove", "bad.tsv").out == "Removed 1 fact.\n"
    assert in_project("sources").out == ""
    assert "before-restore" in in_project("restore", "all.zip").err
    assert in_project("sources").out == "bad.tsv: 1 fact\n"


def test_accounts_and_versions(in_project, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("a long enough phrase\n"))
    assert in_project("team", "add", "me", "--role", "admin").status == 0
    assert in_project("team", "--overlap", "2").out.splitlines()[1] == "me  admin  0 accepted"
    assert in_project("team", "agreement").out == "No sentence has been accepted by two annotators.\n"
    assert (in_project("versions").status, in_project("versions", "--use", "3").status) == (0, 1)
    assert "must be PostgreSQL" in in_project("move-database", "mysql://host/name").err


@pytest.fixture
def with_model(hoplens, tiny_weights, monkeypatch):
    """An untrained model: its answers have the right shape, and may be wrong."""
    monkeypatch.delenv("HOPLENS_ENCODER", raising=False)
    assert hoplens("init", "work", "--weights", tiny_weights).status == 0
    assert hoplens("-p", "work", "import", "facts.tsv").status == 0
    return lambda *arguments: hoplens("-p", "work", *arguments)


def write_questions(*questions):
    Path("questions.jsonl").write_text("".join(json.dumps(question) + "\n" for question in questions))


def test_ask_prints_the_run_that_it_stores(with_model):
    status, out, _ = with_model("ask", "What is the capital of Norway?", "--json", "--sources", "kb")
    with Project.open("work") as project:
        (run,) = project.runs.recent()
        trace = project.runs.get(run.id)
    assert (status, json.loads(out)) == (0, prediction(trace))
    assert (trace.inputs.settings.sources, trace.links[0].entity) == ("kb", "Norway")
    assert "Steps\n  0. Norway\n" in with_model("ask", "What is the capital of Norway?").out


def test_an_empty_question_is_refused(with_model):
    status, out, err = with_model("ask", " ")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "HOPLENS_DEBUG" not in err


def test_predict_answers_every_question_and_cites_a_given_context_alone(with_model):
    context = [["Ada", ["Ada was born in London.", "", " She wrote notes."]]]
    write_questions({"id": "long", "question": "why " * 5000}, {"_id": "h", "question": "Norway?", "context": context})
    assert with_model("predict", "questions.jsonl", "-o", "out.jsonl")[:2] == (0, "")
    overlong, read = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert (overlong["id"], overlong["answers"], read["id"]) == ("long", [], "h")
    assert overlong["no_answer"]
    assert read["evidence"]
    assert {(cited["title"], cited["sentence"]) for cited in read["evidence"]} <= {("Ada", 0), ("Ada", 2)}


def test_predict_writes_hotpotqas_file_for_contexts_with_empty_and_repeated_paragraphs(with_model):
    context = [["Orm", []], ["Ada", [""]], ["Ada", ["Ada was born in London."]], ["Ada", ["Ada wrote notes."]]]
    write_questions({"_id": "h", "question": "Where was Ada born?", "context": context})
    assert with_model("predict", "questions.jsonl", "-o", "out.json", "--format", "hotpotqa").status == 0
    assert json.loads(Path("out.json").read_text())["sp"] == {"h": [["Ada", 0]]}


def test_eval_counts_a_question_that_cannot_run_as_wrong(with_model):
    write_questions({"question": "", "answers": ["Oslo"]}, {"question": "What is the capital of Norway?"})
    scores = json.loads(with_model("eval", "questions.jsonl", "--json").out)
    assert (scores["questions"], scores["left_out_without_answers"], scores["p_at_1"]) == (1, 1, 0)
    assert with_model("eval", "questions.jsonl").out.split()[:2] == ["questions", "1"]


def test_eval_compares_sources_and_ablations_on_files_alone(hoplens, monkeypatch):
    monkeypatch.delenv("HOPLENS_ENCODER", raising=False)
    write_questions({"question": "What is the capital of Norway?", "answers": ["Oslo"]})
    command = ("eval", "questions.jsonl", "--knowledge", "facts.tsv", "--table", "--ablations")
    scores = json.loads(hoplens(*command, "--json").out)
    assert (scores["p_at_1"], scores["sources"]["KB"]["p_at_1"], scores["sources"]["text"]["p_at_1"]) == (100, 100, 0)
    assert scores["ablations"]["all, term frequency alone"]["p_at_1"] == 100
    assert scores["expansions"]["coverage gain"] == {"answer_recall": 100, "subgraph_entities": 2}
    assert "half KB + text" in hoplens(*command).out
    assert sorted(path.name for path in Path().iterdir()) == ["facts.tsv", "questions.jsonl"]
    assert "Leave out -p" in hoplens("-p", "work", *command).err


def test_analyze_keeps_given_tokens_and_columns_and_replaces_labels(with_model):
    rows = (
        "# sent_id = s1\n1\tNew York\tlemma\tGOLD\t_\t_\t0\troot\t_\tKept\n2\tsleeps\t_\tGOLD\t_\t_\t1\tgold\t_\t_\n\n"
    )
    Path("in.conllu").write_text(rows)
    assert with_model("analyze", "in.conllu", "-o", "out.conllu")[:2] == (0, "")
    (analysed,) = read_sentences("out.conllu")
    assert (analysed.id, analysed.words, analysed.confirmed) == ("s1", ["New York", "sleeps"], ("pos", "dependencies"))
    written = Path("out.conllu").read_text()
    assert ("\tlemma\t" in written, "\tKept\n" in written, "gold" in written.lower()) == (True, True, False)


def test_analyze_tokenises_plain_text_into_suggestions(with_model):
    Path("in.txt").write_text("Ada left.\n")
    with_model("analyze", "in.txt", "-o", "out.jsonl")
    (analysed,) = read_sentences("out.jsonl")
    assert (analysed.words, analysed.confirmed) == (["Ada", "left", "."], ())
    assert all(token.pos_confidence for token in analysed.tokens)


def test_train_passes_on_its_options(hoplens, monkeypatch):
    calls = []
    monkeypatch.setattr("hoplens.model.training.train", lambda *arguments, **named: calls.append((arguments, named)))
    options = ("--encoder", "e", "--checkpoints", "c", "--start", "shipped", "--only", "trees, link")
    assert hoplens("train", "--data", ".", "-o", "w", *options).status == 0
    named = {"start": "shipped", "only": ["trees", "link"], "without": [], "processes": ALONE}
    assert calls == [((Path(), Path("w"), "fast", "e", Path("c")), named)]


def test_ask_explains_diagnoses_and_exports(in_project, shipped_model):
    in_project("import", "facts.tsv")
    asking = ("ask", "What is the capital of Norway?", "--explain", "--why-not", "Bergen")
    shown = in_project(*asking, "--export", "run.html").out
    assert "chosen  Norway, capital" in shown
    assert "Why not Bergen? Not in the knowledge." in shown
    assert "capital of Norway" in Path("run.html").read_text()
    printed = json.loads(in_project(*asking, "--json").out)
    assert (printed["why_not"]["stage"], printed["trace"]["stop_reason"]) == ("not in the knowledge", "low gain")
    assert in_project(*asking, "--export", "run.txt").status == 1


def test_files_go_into_the_demo_only_when_it_is_named(hoplens, in_project):
    assert "1 fact added" in hoplens("import", "--demo", "facts.tsv").out
    assert "Leave out -p" in in_project("import", "--demo", "facts.tsv").err
