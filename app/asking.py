"""Running the model on one question."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..annotations import Override, Question, Revisions, RunInputs, Settings, Trace
from ..annotations.diagnosis import Diagnosis
from ..annotations.team import GOLD

if TYPE_CHECKING:
    from ..model.answering.corrected import Corrections
    from .project import Project


def current_inputs(project: Project, settings: Settings, overrides: Iterable[Override] = ()) -> RunInputs:
    return RunInputs(settings, tuple(overrides), project.annotator, _current_revisions(project))


def run_steps(project: Project, question: Question, inputs: RunInputs) -> Iterator[Trace]:
    """Growing snapshots of the trace. Nothing is stored."""
    from ..model import run

    return run(question, inputs, project.model, project.knowledge, corrections_in(project, inputs))


def corrections_in(project: Project, inputs: RunInputs) -> Corrections:
    if inputs.annotator == GOLD:
        return project.gold.corrections_for
    return lambda texts: project.labels.corrections_for(texts, inputs.annotator)


def ask_steps(
    project: Project, question: str | Question, settings: Settings, overrides: Iterable[Override]
) -> Iterator[Trace]:
    question = Question(question) if isinstance(question, str) else question
    project = project.with_version(project.model_version)  # a training may switch it meanwhile
    trace = None
    for trace in run_steps(project, question, current_inputs(project, settings, overrides)):
        yield trace
    if trace is not None:
        project.runs.add(trace)


def why_not(project: Project, trace: Trace, expected: Sequence[str]) -> Diagnosis:
    from ..model import diagnosis

    return diagnosis.why_not(trace, expected, project.model, project.knowledge, corrections_in(project, trace.inputs))


def final(snapshots: Iterable[Trace]) -> Trace:
    return deque(snapshots, maxlen=1)[0]


def changed_since(project: Project, trace: Trace) -> list[str]:
    then, now = trace.inputs.revisions, _current_revisions(project)
    return [name for name in Revisions.__struct_fields__ if getattr(then, name) != getattr(now, name)]


def _current_revisions(project: Project) -> Revisions:
    model = project.model.version  # first, as loading takes long enough for the others to change
    return Revisions(project.labels.revision(), project.knowledge.revision(), model)
