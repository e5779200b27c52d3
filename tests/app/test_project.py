"""`Project` around a fake model, which shows exactly what it was given."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from hoplens.annotations import (
    Answer,
    DocumentSentence,
    Evidence,
    Fact,
    Hop,
    HoplensError,
    Override,
    Question,
    Sentence,
    Settings,
    Span,
    Token,
    Trace,
)
from hoplens.annotations.formats import read_sentences, write_records
from hoplens.annotations.trace import TRACE_FORMAT, Pick
from hoplens.app import Project
from hoplens.model.runtime.weights import SHIPPED_WEIGHTS

LABELLED = Sentence(
    "Norway", (Token(0, 3, "X"), Token(3, 6)), (Span(0, 2, "LOC"),), confirmed=("entities",), id="s", extras={"a": "b"}
)


def fake_run(question, inputs, model, knowledge, corrections):
    """Takes the question for a country, and answers with its capital."""
    if not question.text:
        raise HoplensError("The question is empty.")
    analysis = corrections([question.text]).get(question.text, Sentence(question.text))
    trace = Trace(TRACE_FORMAT, question, inputs, analysis)
    yield trace
    facts = knowledge.follow([question.text], Hop("capital"), 1)
    pool = (*map(Evidence, facts), Evidence(sentence=DocumentSentence(1, 2, "Atlas", "It is so.")))
    picks = tuple(Pick(index, (), ()) for index in range(len(pool)))
    yield replace(trace, answers=tuple(Answer(fact.tail, 0.5, fact.tail) for fact in facts), pool=pool, picks=picks)


@pytest.fixture(autouse=True)
def loads(monkeypatch):
    """The arguments of each load of the model."""
    loads = []

    def load_model(weights, encoder, report, **_):
        loads.append((weights, encoder))
        time.sleep(0.01)
        return SimpleNamespace(version="v1", language="en", analyze=lambda sentences, layers: sentences)

    monkeypatch.delenv("HOPLENS_ENCODER", raising=False)
    monkeypatch.setattr("hoplens.model.load_model", load_model)
    monkeypatch.setattr("hoplens.model.run", fake_run)
    return loads


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "a project?%20") as project:
        project.knowledge.add_facts([Fact("Norway", "capital", "Oslo")])
        yield project


@pytest.fixture
def file(tmp_path):
    def file(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return file


def test_a_project_opens_again_and_is_never_made_twice(project, tmp_path):
    with Project.open(project.folder) as again:
        assert (again.language, again.knowledge.counts().facts) == ("en", 1)
    with pytest.raises(HoplensError, match="a project already"):
        Project.create(project.folder)
    with pytest.raises(HoplensError, match=r"not a project.*hoplens init"):
        Project.open(tmp_path)


@pytest.mark.parametrize("content", ["language = ", "lang = 'en'", "annotator = ''"])
def test_a_broken_project_file_is_named(project, content):
    (project.folder / "hoplens.toml").write_text(content)
    with pytest.raises(HoplensError, match=r"hoplens\.toml: .*keys language"):
        Project.open(project.folder)


def test_an_unknown_language_makes_nothing(tmp_path):
    with pytest.raises(HoplensError, match="klingon"):
        Project.create(tmp_path / "new", language="klingon")
    assert not (tmp_path / "new").exists()


def test_the_model_loads_once_and_only_when_needed(project, loads):
    assert loads == []
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(project.ask, ["Norway"] * 4))
    assert (loads, len(project.runs.recent())) == ([(SHIPPED_WEIGHTS, None)], 4)


def test_the_encoder_and_weights_come_from_the_project_or_the_environment(project, loads, monkeypatch):
    (project.folder / "local").mkdir()
    (project.folder / "hoplens.toml").write_text('encoder = "local"\nweights = "mine.safetensors"')
    for from_environment in ("", "elsewhere"):
        monkeypatch.setenv("HOPLENS_ENCODER", from_environment)
        with Project.open(project.folder) as configured:
            configured.load_model()
    weights = project.folder / "mine.safetensors"
    assert loads == [(weights, str(project.folder / "local")), (weights, "elsewhere")]


@pytest.mark.parametrize("own_weights", [False, True])
def test_another_language_turns_suggestions_off(tmp_path, file, loads, own_weights):
    with Project.create(tmp_path / "de", "de", weights=file("w", "") if own_weights else None) as project:
        assert project.import_files(file("s.txt", "Guten Tag"))[0].added == 1
        with pytest.raises(HoplensError, match=r"Suggestions and answers are off.*'de'"):
            list(project.analyze(["Guten Tag"]))
    assert len(loads) == own_weights


def test_documents_and_questions_become_sentences_to_label_once(project, file):
    paths = [
        file("d.jsonl", '{"title": "Oslo", "text": "Oslo is a city.  It has a fjord."}'),
        file("q.jsonl", '{"question": "Where is Oslo?"}'),
    ]
    assert [(done.kind, done.added) for done in project.import_files(paths)] == [("documents", 1), ("questions", 1)]
    assert [(done.read, done.added) for done in project.import_files(paths)] == [(1, 0), (1, 0)]
    texts = [sentence.text for sentence in project.labels.sentences(project.annotator)]
    assert texts == ["Oslo is a city.", "It has a fjord.", "Where is Oslo?"]


def test_one_bad_file_undoes_the_whole_import(project, file):
    before = project.knowledge.counts(), project.knowledge.revision(), project.labels.revision()
    paths = [
        file("good.tsv", "a\tb\tc"),
        file("d.jsonl", '{"title": "T", "text": "Text."}'),
        file("q.jsonl", '{"question": "Who?"}'),
        file("bad.tsv", "d\te\tf\ng\th"),
    ]
    with pytest.raises(HoplensError, match=r"bad\.tsv, line 2"):
        project.import_files(paths)
    assert (project.knowledge.counts(), project.knowledge.revision(), project.labels.revision()) == before
    assert (project.questions.count(), list(project.labels.sentences(project.annotator))) == (0, [])


def test_sentences_go_in_and_come_out_whole(project, tmp_path):
    sentences = [LABELLED, Sentence("Again."), Sentence("Again.")]
    write_records(tmp_path / "in.jsonl", sentences, "sentences")
    project.import_files(tmp_path / "in.jsonl")
    assert project.export(tmp_path / "out.jsonl").count == 3
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "in.jsonl").read_bytes()
    assert project.export(tmp_path / "out.conllu").losses["entities"] == 1
    assert list(read_sentences(tmp_path / "out.conllu"))[1].words == ["Again", "."]


def test_no_output_replaces_an_input_or_the_database(project, file):
    questions, sentences = file("q.jsonl", '{"question": "Norway"}'), file("s.jsonl", '{"text": "Hi"}')
    for write in (
        lambda: project.export(project.folder / "hoplens.db", format="jsonl"),
        lambda: project.predict_file(questions, questions),
        lambda: project.analyze_file(sentences, sentences),
    ):
        with pytest.raises(HoplensError, match="Name another file"):
            write()


def test_a_run_gets_its_inputs_and_corrections_and_is_stored_once(project):
    project.labels.add([LABELLED], "test")
    settings, overrides = Settings(sources="kb"), (Override("ban", "x"),)
    first, last = project.ask_steps("Norway", settings, overrides)
    assert (first.answers, last.answers[0].text, last.analysis) == ((), "Oslo", LABELLED)
    assert (last.inputs.settings, last.inputs.overrides, last.inputs.annotator) == (settings, overrides, "me")
    assert [project.runs.get(run.id) for run in project.runs.recent()] == [last]


def test_a_run_knows_what_has_changed_since(project):
    trace = project.ask("Norway")
    assert project.changed_since(trace) == []
    project.knowledge.add_facts([Fact("Peru", "capital", "Lima")])
    assert project.changed_since(trace) == ["knowledge"]
    project.labels.add([LABELLED], "test")
    project.model.version = "v2"
    assert project.changed_since(trace) == ["labels", "knowledge", "model"]


def test_hotpotqas_prediction_file_holds_every_id_once(project, file, tmp_path):
    output, questions = tmp_path / "out.json", '{"id": "bad", "question": ""}\n{"question": "Norway"}\n'
    expected = {"answer": {"bad": "", "2": "Oslo"}, "sp": {"bad": [], "2": [["Atlas", 2]]}}
    assert project.predict_file(file("q.jsonl", questions), output, format="hotpotqa") == (2, 1)
    with pytest.raises(HoplensError, match="the id 'bad' is repeated"):
        project.predict_file(file("q.jsonl", questions * 2), output, format="hotpotqa")
    assert json.loads(output.read_text()) == expected


def test_a_question_that_cannot_run_loses_no_other(project, file, tmp_path):
    questions = file("q.jsonl", '{"id": "bad", "question": ""}\n{"question": "Norway"}')
    assert project.predict_file(questions, tmp_path / "out.jsonl") == (2, 1)
    bad, good = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (bad["id"], bad["answers"], bad["no_answer"]) == ("bad", [], "The question is empty.")
    assert (good["id"], good["answers"]) == ("2", [{"text": "Oslo", "id": "Oslo", "score": 0.5}])
    assert good["evidence"] == [
        {"fact": ["Norway", "capital", "Oslo"], "text": "Norway capital Oslo"},
        {"title": "Atlas", "sentence": 2, "text": "It is so."},
    ]
    assert project.runs.recent() == []


def test_a_model_that_cannot_load_writes_no_predictions(project, file, tmp_path, monkeypatch):
    def unreachable(**_):
        raise HoplensError("no encoder")

    monkeypatch.setattr("hoplens.model.load_model", unreachable)
    with pytest.raises(HoplensError, match="no encoder"):
        project.predict_file(file("q.jsonl", '{"question": "Norway"}'), tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


def test_there_is_nothing_to_score_without_answers(project):
    with pytest.raises(HoplensError, match="No question has answers"):
        project.evaluate([Question("Norway")])


def test_analysis_takes_sentences_and_strings(project):
    assert list(project.analyze([LABELLED, "Plain"])) == [LABELLED, Sentence("Plain")]
