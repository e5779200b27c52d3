"""Making an action, undoing it and redoing it."""

from collections.abc import Sequence
from uuid import uuid4

from ...annotations import HoplensError
from ...annotations.sentence import Record
from ...annotations.work import SideEffect, Work
from ...db.history import Action, History, State
from ...db.labels import Version
from ..project import Project
from .side_effects import ChangedSinceError, backwards, make

_HISTORY_SHOWN = 200


class Reverted(Record, frozen=True):
    description: str
    sentence_id: int | None  # the one to look at, unless the action changed many


class HistoryEntry(Record, frozen=True):
    description: str
    state: State
    made_at: float


def history_of(project: Project) -> History:
    return History(project.labels, project.annotator)


def successor(version: Version, work: Work, annotator: str) -> Version:
    return Version(uuid4().hex, version.sentence_id, annotator, version.id, work)


def act(project: Project, description: str, made: Sequence[Version], effects: Sequence[SideEffect] = ()) -> None:
    with project.database.write():
        make(project, effects)
        history_of(project).record(description, made, effects)


def undo(project: Project, sentence_id: int | None = None) -> Reverted:
    """The annotator's latest action or, given a sentence, their latest on it."""
    return _revert(project, "undo", sentence_id)


def redo(project: Project, sentence_id: int | None = None) -> Reverted:
    return _revert(project, "redo", sentence_id)


def history(project: Project, sentence_id: int | None = None) -> list[HistoryEntry]:
    found = history_of(project).latest(["done", "undone", "conflict"], sentence_id, _HISTORY_SHOWN)
    newest_first = sorted(found, key=lambda action: -action.id)
    return [HistoryEntry(action.description, action.state, action.made_at) for action in newest_first]


def _revert(project: Project, verb: str, sentence_id: int | None) -> Reverted:
    log, action = history_of(project), None
    try:
        with project.database.write():
            action = next(iter(log.latest(["done" if verb == "undo" else "undone"], sentence_id, limit=1)), None)
            if action is None:
                raise HoplensError(f"There is nothing to {verb}.")
            made = log.versions_of(action)
            (_undo if verb == "undo" else _redo)(project, action, made)
    except ChangedSinceError as error:
        assert action
        log.set_state(action, "closed")  # or it would bar the way to every earlier action
        raise HoplensError(f"Cannot {verb} “{action.description}”. {error}") from error
    return Reverted(action.description, _sentence_to_show(action, made, verb))


def _undo(project: Project, action: Action, made: list[Version]) -> None:
    labels, log = project.labels, history_of(project)
    _require_in_force(project, made, [version.id for version in made])
    created = {version.sentence_id for version in made if version.parent is None}
    if not {head.id for head in labels.heads_of(created)} <= {version.id for version in made}:
        raise ChangedSinceError("One of its sentences has been edited since.")
    make(project, backwards(action.side_effects))
    parents = log.parents_of(action)
    labels.remove_heads(made)
    # An annotator's first version has the imported one as its parent, whose own head never moved.
    labels.move_heads([p for v in made if (p := parents.get(v.parent or "")) and p.annotator == v.annotator])
    log.set_state(action, "undone")


def _redo(project: Project, action: Action, made: list[Version]) -> None:
    _require_in_force(project, made, [version.parent for version in made])
    make(project, action.side_effects)
    project.labels.move_heads(made)
    history_of(project).set_state(action, "done")


def _require_in_force(project: Project, made: list[Version], expected: list[str | None]) -> None:
    current = {
        annotator: project.labels.current([v.sentence_id for v in made if v.annotator == annotator], annotator)
        for annotator in {version.annotator for version in made}
    }
    found = [current[version.annotator].get(version.sentence_id) for version in made]
    if [version and version.id for version in found] != expected:
        raise ChangedSinceError("One of its sentences has been edited since.")


def _sentence_to_show(action: Action, made: list[Version], verb: str) -> int | None:
    now_present = "true" if verb == "undo" else "false"
    resegmented = [int(e.key) for e in action.side_effects if e.kind == "retirement" and e.after == now_present]
    changed = list({version.sentence_id for version in made})
    return resegmented[0] if resegmented else changed[0] if len(changed) == 1 else None
