"""Moving a project's database from SQLite into PostgreSQL."""

from contextlib import closing
from pathlib import Path

from ..annotations import HoplensError
from ..db.copying import move
from ..db.database import Database
from ..db.engines import postgres_url
from .project import Project
from .project_file import DATABASE_NAME, FILE_NAME, set_in_project_file


def move_to_postgres(folder: Path, url: str) -> int:
    """Returns how many rows were copied. The SQLite file stays, and takes no more changes."""
    with Project.open(folder) as project:
        if project.database.engine.dialect.name != "sqlite":
            raise HoplensError(f"This project is not in {DATABASE_NAME}: its {FILE_NAME} names a `database` already.")
        with closing(Database.open(postgres_url(url))) as target, project.database.write() as source:
            copied = move(source, target)
            set_in_project_file(folder, database=url)
    return copied
