"""Changes outside sentences' labels. An action makes them through here, so that undo can make them backwards."""

from collections.abc import Iterable
from typing import Any, cast

import msgspec

from ...annotations import Document, HoplensError, Layer, Question
from ...annotations.label_sets import LabelSet
from ...annotations.work import SideEffect, SideEffectKind
from ...db.knowledge_lists import KnowledgeLists
from ...db.sources import SourceStore
from ..project import Project


class ChangedSinceError(HoplensError):
    """What an action changed has been changed again, so undoing it would overwrite the later work."""


def side_effect(kind: SideEffectKind, key: int | str, before: Any, after: Any) -> SideEffect:
    return SideEffect(kind, str(key), msgspec.json.encode(before).decode(), msgspec.json.encode(after).decode())


def backwards(effects: Iterable[SideEffect]) -> list[SideEffect]:
    return [SideEffect(effect.kind, effect.key, effect.after, effect.before) for effect in effects][::-1]


def make(project: Project, effects: Iterable[SideEffect]) -> None:
    sources = SourceStore(project.database)
    for effect in effects:
        match effect.kind:
            case "retirement":
                project.labels.set_retired(int(effect.key), _states(effect, bool)[1])
            case "document":
                before, after = _states(effect, Document)
                stored = KnowledgeLists(project.database).document(int(effect.key))  # it may have been removed
                _require(stored == before, f"The document “{before.title}”")
                sources.set_bounds(int(effect.key), after)
            case "question":
                before, after = _states(effect, Question)
                _require(sources.question(int(effect.key)) == before, f"The question “{before.text}”")
                sources.set_question(int(effect.key), after)
            case "label set":
                layer = cast(Layer, effect.key)
                before, after = _states(effect, LabelSet)
                known = {label.name for label in before + after}
                added_since = tuple(label for label in project.labels.sets.all()[layer] if label.name not in known)
                project.labels.sets.put(layer, after + added_since)


def _states(effect: SideEffect, record_type: Any) -> tuple[Any, Any]:
    return msgspec.json.decode(effect.before, type=record_type), msgspec.json.decode(effect.after, type=record_type)


def _require(unchanged: bool, what: str) -> None:
    if not unchanged:
        raise ChangedSinceError(f"{what} has been changed since.")
