"""Asking, forking and opening runs, as the debugger is given them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from msgspec.structs import replace

from ...annotations import HoplensError, Override, Question, Settings, Sources, Trace
from ...annotations.diagnosis import Diagnosis
from ...annotations.inputs import with_overrides
from ...annotations.sentence import Record
from ...db.sources import SourceStore
from ..asking import current_inputs, run_steps
from ..editing.items import Item, item_for
from ..project import Project
from .subgraph import subgraph

PATIENCE_SECONDS = 0.3  # before a page is told what it is waiting for
MAX_OVERRIDES = 500


class Shown(Record, frozen=True):
    """A run, or as much of it as has been computed."""

    trace: Trace
    graph: dict[str, Any]
    is_whole: bool = False
    id: int | None = None
    item: Item | None = None  # the question, for the editor
    awaits_reader: bool = False  # the model's own answer layer stood in for the hub reader


class Activity(Record, frozen=True):
    activity: str


def ask(project: Project, question: str, sources: Sources = "both") -> Iterator[Shown | Activity]:
    """A question that the project holds comes with its paragraphs and answers."""
    _, asked = SourceStore(project.database).questions_asking([question]).get(question, (0, Question(question)))
    yield from _computed(project, asked, Settings(sources), ())


def fork(
    project: Project, run: int, settings: Settings, overrides: Sequence[Override], added: Sequence[Override] = ()
) -> Iterator[Shown | Activity]:
    if len(overrides) + len(added) > MAX_OVERRIDES:
        raise HoplensError(f"A run may have {MAX_OVERRIDES} overrides.")
    yield from _computed(project, visible_run(project, run).question, settings, with_overrides(overrides, added))


def visible_run(project: Project, run: int) -> Trace:
    """A trace holds the labels that it used."""
    trace = project.runs.get(run)
    project.require_sight_of(trace.inputs.annotator)
    return trace


def stored_run(project: Project, run: int) -> Shown:
    return _whole(project, visible_run(project, run), run)


def evaluated_run(project: Project, outcome: int) -> Shown:
    """It becomes a run like any other."""
    trace = project.evaluations.store.trace(outcome)
    project.require_sight_of(trace.inputs.annotator)
    return _whole(project, trace, project.runs.add(trace))


def changed_since(project: Project, run: int) -> list[str]:
    """Apart from the run itself, which so need not wait for the model."""
    return project.changed_since(visible_run(project, run))


def why_not(project: Project, run: int, expected: str) -> Diagnosis:
    return project.why_not(visible_run(project, run), expected)


def reader_progress(project: Project) -> dict[str, Any]:
    reader = project.model.hub_reader
    return {"is_pending": reader.is_pending, "has_failed": reader.has_failed, "activity": reader.activity}


def _computed(
    project: Project, question: Question, settings: Settings, overrides: Sequence[Override]
) -> Iterator[Shown | Activity]:
    project = project.with_version(project.model_version)  # a training may switch it meanwhile
    with ThreadPoolExecutor(1) as background:
        loading = background.submit(project.load_model)
        while not wait([loading], PATIENCE_SECONDS).done:
            yield Activity(project.model_activity)
    loading.result()
    reader = project.model.hub_reader
    wants_reader = settings.reader == "hub"
    inputs = current_inputs(project, replace(settings, reader="own") if reader.is_pending else settings, overrides)
    trace = None
    for trace in run_steps(project, question, inputs):
        if not (trace.answers or trace.no_answer):
            yield Shown(trace, subgraph(trace))
    assert trace
    stood_in = wants_reader and trace.reader == "own" and trace.answer_type != "entity"
    if stood_in and reader.is_pending:
        reader.start()
    awaits = stood_in and (inputs.settings != settings or reader.has_failed)
    yield replace(_whole(project, trace, project.runs.add(trace)), awaits_reader=awaits)


def _whole(project: Project, trace: Trace, run: int) -> Shown:
    item = item_for(project, trace.analysis) if trace.analysis.tokens else None
    return Shown(trace, subgraph(trace), True, run, item)
