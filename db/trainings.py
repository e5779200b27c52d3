"""Trainings on the project's labels, and the likely mistakes that a check has found."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace
from sqlalchemy import delete, func, insert, select, update

from ..annotations import HoplensError
from ..annotations.suspects import Suspect
from ..annotations.training import Training
from .bulk import digest_of
from .database import Database
from .label_tables import actions, heads, versions
from .team_tables import suspects, trainings


class TrainingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, training: Training) -> int:
        with self._database.write() as connection:
            row = {"training": replace(training, last_action=connection.scalar(select(func.max(actions.c.id))) or 0)}
            return connection.execute(insert(trainings).returning(trainings.c.id), row).scalar_one()

    def all(self, limit: int | None = None) -> dict[int, Training]:
        """Newest first."""
        with self._database.read() as connection:
            return dict(connection.execute(select(trainings).order_by(trainings.c.id.desc()).limit(limit)).all())

    def get(self, number: int) -> Training:
        with self._database.read() as connection:
            found = connection.scalar(select(trainings.c.training).filter_by(id=number)) if 0 < number < 2**31 else None
        if found is None:
            raise HoplensError(f"This project has no training {number}.")
        return found

    def advance(self, number: int, **changes: Any) -> bool:
        """Changes nothing, and says so, once the training has ended or been cancelled."""
        with self._database.write() as connection:
            if (training := self.get(number)).is_under_way:
                connection.execute(update(trainings).filter_by(id=number).values(training=replace(training, **changes)))
            return training.is_under_way

    def remove(self, number: int) -> None:
        with self._database.write() as connection:
            connection.execute(delete(trainings).filter_by(id=number))

    def accepted_since(self, action: int) -> int:
        in_force = (heads.c.sentence_id == versions.c.sentence_id) & (heads.c.version_id == versions.c.id)
        query = select(func.count()).select_from(versions.join(heads, in_force))
        with self._database.read() as connection:
            return connection.execute(
                query.where(versions.c.action_id > action, heads.c.status == "accepted")
            ).scalar_one()


class SuspectStore:
    """Of one annotator's labels."""

    def __init__(self, database: Database, annotator: str) -> None:
        self._database, self._annotator = database, annotator
        self._own = suspects.c.annotator == annotator

    def replace_all(self, found: Iterable[Suspect]) -> None:
        """One that has been dismissed stays so."""
        with self._database.write() as connection:
            connection.execute(delete(suspects).where(self._own, ~suspects.c.dismissed))
            known, rows = set(connection.scalars(select(suspects.c.digest).where(self._own))), []
            for suspect in found:
                if (digest := self._digest(suspect)) not in known:
                    known.add(digest)
                    rows.append({"digest": digest, "doubt": suspect.doubt, "suspect": suspect})
            if rows:
                connection.execute(insert(suspects).values(annotator=self._annotator, dismissed=False), rows)

    def open(self) -> Iterator[Suspect]:
        """The most doubtful first."""
        query = select(suspects.c.suspect).where(self._own, ~suspects.c.dismissed)
        with self._database.read() as connection:
            yield from connection.scalars(query.order_by(suspects.c.doubt.desc(), suspects.c.digest))

    def set_dismissed(self, suspect: Suspect, dismissed: bool) -> None:
        with self._database.write() as connection:
            connection.execute(update(suspects).filter_by(digest=self._digest(suspect)).values(dismissed=dismissed))

    def _digest(self, suspect: Suspect) -> bytes:
        return digest_of((self._annotator, suspect.sentence_id, suspect.layer, suspect.place, suspect.given))
