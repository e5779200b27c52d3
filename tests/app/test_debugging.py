"""Exports, keeping a fork, evaluations and a read-only project, on the shipped weights."""

import shutil
import sqlite3

import msgspec
import networkx
import pytest

from hoplens.annotations import Fact, HoplensError, Override, Question, Settings, Trace
from hoplens.app import Project
from hoplens.app.debugging import runs
from hoplens.app.debugging.keeping import keep
from hoplens.app.debugging.subgraph import subgraph
from hoplens.app.explaining import explanation_lines
from hoplens.app.knowledge.changing import change_fact
from hoplens.db.questions import REGRESSION_CASES
from hoplens.model.runtime.weights import SHIPPED_WEIGHTS

ODD = "<Edda> & \x01 007"
FACTS = [Fact("Marn", "capital", "Avel"), Fact("Avel", "mayor", ODD), Fact("Lisland", "capital", "Lisle")]
MAYOR = "Who is the mayor of the capital of Marn?"


@pytest.fixture
def project(tmp_path, shipped_model, monkeypatch):
    monkeypatch.setattr("hoplens.model.load_model", lambda **_: shipped_model)
    with Project.create(tmp_path / "project") as project:
        project.knowledge.add_facts(FACTS)
        yield project


def test_each_snapshot_draws_the_earlier_ones_nodes_in_the_same_places(project):
    snapshots = list(runs.ask(project, MAYOR))
    places = [{(node["id"], node["x"], node["y"]) for node in shown.graph["nodes"]} for shown in snapshots]
    assert [shown.is_whole for shown in snapshots] == [False] * (len(snapshots) - 1) + [True]
    assert places[0] < places[1] < places[2] <= places[-1]


def test_a_run_exports_as_json_and_as_graphml(project, tmp_path):
    trace = project.ask(MAYOR)
    for name in ("run.json", "run.GraphML"):
        project.export_run(trace, tmp_path / name)
    assert msgspec.json.decode((tmp_path / "run.json").read_bytes(), type=Trace) == trace
    graph = networkx.read_graphml(tmp_path / "run.GraphML")
    labels = dict(graph.nodes("label"))
    edges = {(labels[head], label, labels[tail]) for head, tail, label in graph.edges(data="label")}
    assert {("Marn", "capital", "Avel"), ("Avel", "mayor", ODD.replace("\x01", "\ufffd"))} <= edges
    with pytest.raises(HoplensError, match="End the name in"):
        project.export_run(trace, tmp_path / "run.pdf")


def test_the_explanation_gives_each_steps_gains_and_each_pick(project):
    text = "\n".join(explanation_lines(project.ask(MAYOR)))
    for part in ("Step 1: coverage", "chosen  Marn, capital: match", "(objects ", "Pick 3", "end of evidence"):
        assert part in text


def test_a_kept_fork_becomes_a_label_and_one_regression_case(project):
    *_, asked = runs.ask(project, "What is the capital of Xanth?")
    link = Override("link", entity="Lisland", mention=(5, 6))
    *_, forked = runs.fork(project, asked.id, Settings(), [], [link])
    keep(project, asked.id, "Avel")
    keep(project, forked.id)
    (case,) = project.questions.all(REGRESSION_CASES)
    assert (case.answers, case.evidence_facts) == (("Lisle",), (FACTS[2],))
    assert project.ask(case.text).answers[0].text == "Lisle"
    with pytest.raises(HoplensError, match="no answer to keep"):
        keep(project, asked.id)


def test_an_evaluation_stores_each_outcome_with_its_stage_and_trace(project):
    asked = [Question(MAYOR, answers=(ODD,), kind="two"), Question("Who is the mayor of Lisle?", answers=("Ada",))]
    project.questions.add([*asked, Question("Unanswered?")], "mine")
    (project.folder / "models").mkdir()
    shutil.copy(SHIPPED_WEIGHTS, project.folder / "models/other.safetensors")
    stages = []
    for settings, weights in ((Settings(), ""), (Settings(max_hops=1), "other.safetensors")):
        project.evaluations.wait(number := project.evaluations.start("mine", settings, weights))
        outcomes = project.evaluations.store.outcomes(number)
        stages.append([outcome.stage for outcome in outcomes.values()])
    assert stages == [["answered", "not in the knowledge"], ["stopped early", "not in the knowledge"]]
    assert runs.evaluated_run(project, min(outcomes)).trace.inputs.settings.max_hops == 1
    project.evaluations.remove(number)
    assert list(project.evaluations.store.plans()) == [number - 1]
    with pytest.raises(HoplensError, match="has no models/"):
        project.evaluations.start("mine", Settings(), "../hoplens.db")


def dump(project):
    with sqlite3.connect(project.folder / "hoplens.db") as connection:
        return list(connection.iterdump())


def test_a_visitor_asks_and_forks_and_changes_nothing(project):
    *_, owners = runs.ask(project, MAYOR)
    before = dump(project)
    with Project.open(project.folder, read_only=True) as visited:
        *_, forked = runs.fork(visited, owners.id, Settings(max_hops=1), [])
        assert runs.stored_run(visited, forked.id).trace == forked.trace
        for change in (lambda: keep(visited, owners.id), lambda: change_fact(visited, FACTS[0])):
            with pytest.raises(HoplensError, match="reading only"):
                change()
    assert dump(project) == before


def test_a_run_of_the_first_format_is_still_drawn():
    sentence = {"document": 1, "position": 0, "title": "Marn", "text": "Its capital is Avel."}
    hop = {"id": "b", "members": ["Avel"], "parent": "a", "hop": {"relation": "capital"}, "edges": [[0, 0]]}
    nodes = [{"id": "a", "members": ["Marn"]}, hop | {"sentences": [sentence]}]
    stored = {
        "format": 1, "question": {"text": "?"}, "analysis": {"text": "?"},
        "inputs": {"overrides": [{"action": "ban", "candidate": "c"}]},
        "steps": [{"candidates": [], "nodes": [node], "visited": [], "coverage": 0} for node in nodes],
    }  # fmt: skip
    drawn = subgraph(msgspec.convert(stored, Trace))["nodes"]
    assert [node["kind"] for node in drawn] == ["question", "start", "entity", "sentence"]
