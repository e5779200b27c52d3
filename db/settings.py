"""The settings that are changed in the app, and that every server of a project must see alike."""

from typing import Any

import msgspec
from msgspec.structs import asdict
from sqlalchemy import delete, insert, select

from ..annotations import HoplensError
from ..annotations.team import WorkSettings
from .database import Database
from .team_tables import work_settings

_SETTINGS = select(work_settings)


class SettingsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self) -> WorkSettings:
        with self._database.read() as connection:
            return connection.scalar(_SETTINGS) or WorkSettings()

    def change(self, **changes: Any) -> None:
        with self._database.write() as connection:
            try:
                changed = msgspec.convert(asdict(self.get()) | changes, WorkSettings)
            except msgspec.ValidationError as error:
                raise HoplensError(f"That setting cannot be used: {error}.") from error
            connection.execute(delete(work_settings))
            connection.execute(insert(work_settings), {"settings": changed})
