"""Storing the editor's edits: each once, in order, and never over a version that it did not see."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from ...annotations import HoplensError, Sentence
from ...annotations.edits import Edit
from ...annotations.sentence import Record
from ...annotations.work import SideEffect, Status, Supervision
from ...db.label_tables import IMPORTED
from ...db.labels import Version
from ...db.sources import SourceStore
from ..learning.jobs import start_if_due
from ..project import Project
from .actions import act, history_of, successor
from .evidence import cited_sentence
from .side_effects import side_effect

ASKED = "asked questions"  # the source of a sentence that was first edited where it was asked


class Receipt(Record, frozen=True):
    outcome: Literal["saved", "conflict", "refused"]
    sentence_id: int | None = None
    reason: str = ""


def save(project: Project, edits: Sequence[msgspec.Raw]) -> list[Receipt]:
    """A receipt for each, once all are on disk. They come undecoded, so that a bad one cannot hold up the rest."""
    receipts: list[Receipt] = []
    statuses: dict[int | None, Status] = {}  # by sentence
    with project.database.write() as connection:
        for encoded in edits:
            try:
                with connection.begin_nested():
                    edit = msgspec.json.decode(encoded, type=Edit)
                    receipts.append(_save(project, edit))
                if receipts[-1].outcome == "saved":
                    statuses[receipts[-1].sentence_id] = edit.status
            except (HoplensError, msgspec.DecodeError) as error:
                receipts.append(Receipt("refused", reason=str(error)))
        if project.person:
            finished = [number for number, status in statuses.items() if number and status in ("accepted", "skipped")]
            project.leases.renew(project.annotator, 60 * project.settings.get().lease_minutes, finished)
    if "accepted" in statuses.values():
        start_if_due(project)
    return receipts


def conflicting_versions(project: Project, sentence_id: int) -> list[tuple[str, Version]]:
    """With the description of each one's edit, oldest first."""
    log = history_of(project)
    return [(action.description, log.versions_of(action)[0]) for action in log.latest(["conflict"], sentence_id)[::-1]]


def resolve_conflict(project: Project, sentence_id: int, use_conflicting: bool) -> None:
    """Either way, the version that loses stays in the history."""
    log = history_of(project)
    with project.database.write():
        works = [version.work for _, version in conflicting_versions(project, sentence_id)]
        if use_conflicting and works:
            current = current_version(project, sentence_id)
            supervision = next((work.supervision for work in reversed(works) if work.supervision), None)
            chosen = successor(current, works[-1], project.annotator)
            act(project, "Use the conflicting version", [chosen], _supervising(project, chosen, supervision))
        for action in log.latest(["conflict"], sentence_id):
            log.set_state(action, "closed")


def current_version(project: Project, sentence_id: int) -> Version:
    version = project.labels.current([sentence_id], project.annotator).get(sentence_id)
    if version is None:
        raise HoplensError(f"Sentence {sentence_id} has been split or merged, or was never in this project.")
    return version


def _save(project: Project, edit: Edit) -> Receipt:
    log = history_of(project)
    if stored := project.labels.version(edit.id):
        return Receipt("conflict" if log.state_of(edit.id) == "conflict" else "saved", stored.sentence_id)
    base = _base_of(project, edit)
    version = Version(edit.id, base.sentence_id, project.annotator, base.id, edit.applied_to(base.work))
    if current_version(project, base.sentence_id).id != base.id:
        log.record(edit.description, [version], state="conflict")
        return Receipt("conflict", base.sentence_id)
    act(project, edit.description, [version], _supervising(project, version, edit.supervision))
    return Receipt("saved", base.sentence_id)


def _base_of(project: Project, edit: Edit) -> Version:
    if edit.base is None and edit.shown:
        project.labels.add([Sentence(edit.shown.text)], ASKED)
        base = next(iter(project.labels.with_text(edit.shown.text, IMPORTED)), None)
    else:
        base = project.labels.version(edit.base or "")
    if base is None or base.annotator not in (IMPORTED, project.annotator):
        raise HoplensError("It builds on a version of the sentence that is not stored.")
    return base


def _supervising(project: Project, version: Version, supervision: Supervision | None) -> list[SideEffect]:
    if supervision is None:
        return []
    text = version.work.sentence.text
    asked = SourceStore(project.database).questions_asking([text]).get(text)
    if asked is None:
        raise HoplensError("Only a question has answers and evidence.")
    question_id, question = asked
    if not all(answer.strip() for answer in supervision.answers):
        raise HoplensError("An answer cannot be empty.")
    for reference in set(supervision.evidence_sentences) - set(question.evidence_sentences):
        if cited_sentence(project, question, reference) is None:
            raise HoplensError(f"No document “{reference.title}” has a sentence {reference.sentence + 1}.")
    after = replace(question, **asdict(supervision))
    if question.evidence_sets and set(after.evidence_sentences) != set(question.evidence_sentences):
        # The editor shows one list, so what it leaves there is the one proof.
        after = replace(after, evidence_sets=(after.evidence_sentences,) if after.evidence_sentences else ())
    return [side_effect("question", question_id, question, after)]
