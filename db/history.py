"""Each annotator's actions, and the versions that they made."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, insert, select, update

from ..annotations.work import SideEffect
from .label_queries import VERSION_COLUMNS
from .label_tables import actions, versions
from .labels import LabelStore, Version

# "conflict": stored but not in force, until its annotator decides. "closed": can be neither undone nor redone.
State = Literal["done", "undone", "conflict", "closed"]


class Action(NamedTuple):
    id: int
    description: str
    state: State
    made_at: float
    side_effects: tuple[SideEffect, ...]


class History:
    def __init__(self, labels: LabelStore, annotator: str) -> None:
        self._labels = labels
        self._annotator = annotator
        self._own = actions.c.annotator == annotator

    def record(
        self, description: str, made: Sequence[Version], side_effects: Sequence[SideEffect] = (), state: State = "done"
    ) -> None:
        """A done action puts its versions in force, and ends the chance to redo earlier ones."""
        with self._labels.database.write() as connection:
            row = {
                "annotator": self._annotator,
                "description": description,
                "state": state,
                "revision": self._labels.next_revision(),
                "made_at": time.time(),
                "side_effects": tuple(side_effects),
            }
            action_id = connection.execute(insert(actions).returning(actions.c.id), row).scalar_one()
            self._labels.add_versions(made, action_id)
            if state == "done":
                self._labels.move_heads(made)
                connection.execute(update(actions).where(self._own, actions.c.state == "undone").values(state="closed"))

    def set_state(self, action: Action, state: State) -> None:
        with self._labels.database.write() as connection:
            change = update(actions).where(actions.c.id == action.id)
            connection.execute(change.values(state=state, revision=self._labels.next_revision()))

    def latest(self, states: Sequence[State], sentence_id: int | None = None, limit: int | None = None) -> list[Action]:
        """Those whose state changed last come first."""
        conditions: list[ColumnElement[bool]] = [self._own, actions.c.state.in_(states)]
        if sentence_id is not None:
            conditions.append(actions.c.id.in_(select(versions.c.action_id).filter_by(sentence_id=sentence_id)))
        query = select(*(actions.c[name] for name in Action._fields)).where(*conditions)
        with self._labels.database.read() as connection:
            return [Action(*row) for row in connection.execute(query.order_by(actions.c.revision.desc()).limit(limit))]

    def versions_of(self, action: Action) -> list[Version]:
        query = select(*VERSION_COLUMNS).where(versions.c.action_id == action.id).order_by(versions.c.sentence_id)
        return self._labels.versions(query)

    def parents_of(self, action: Action) -> dict[str, Version]:
        parents = select(versions.c.parent).where(versions.c.action_id == action.id)
        found = self._labels.versions(select(*VERSION_COLUMNS).where(versions.c.id.in_(parents.correlate(None))))
        return {version.id: version for version in found}

    def state_of(self, version_id: str) -> State | None:
        query = select(actions.c.state).join(versions).where(versions.c.id == version_id)
        with self._labels.database.read() as connection:
            return connection.scalar(query)

    def sentences_in_conflict(self) -> list[int]:
        query = select(versions.c.sentence_id).join(actions).where(self._own, actions.c.state == "conflict")
        with self._labels.database.read() as connection:
            return list(connection.scalars(query.distinct().order_by(versions.c.sentence_id)))
