"""Backups: a zip file that holds a project's folder, with its database as SQLite."""

import shutil
import zipfile
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from ..annotations import HoplensError
from ..annotations.formats import drafted
from ..db.copying import replace_all, write_snapshot
from ..db.database import Database
from ..db.engines import sqlite_url
from .model_loader import ADAPTED
from .project_file import DATABASE_NAME, FILE_NAME, ProjectFile, is_project, read_project_file, write_project_file
from .terminal import tell

FOLDER = "backups"
WEIGHTS = ("*.safetensors", "*/*.safetensors")


def write_backup(folder: Path, file: ProjectFile, database: Database, path: Path) -> None:
    """Without the database's URL and `secrets.toml`. It holds the accounts' password hashes, so it is private."""
    if path.suffix.lower() != ".zip":
        raise HoplensError(f"A backup is a zip file. Name one like {path.with_suffix('.zip').name}.")
    with drafted(path) as draft, TemporaryDirectory(dir=draft.parent) as scratch:
        write_snapshot(database, Path(scratch, DATABASE_NAME))
        write_project_file(Path(scratch), replace(file, database=None))
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in (FILE_NAME, DATABASE_NAME):
                archive.write(Path(scratch, name), name)
            for weights in _weights_in(folder):
                archive.write(weights, weights.relative_to(folder), zipfile.ZIP_STORED)


def back_up_before(what: str, folder: Path, file: ProjectFile, database: Database) -> None:
    (folder / FOLDER).mkdir(exist_ok=True)
    path = folder / FOLDER / f"before-{what}-{datetime.now():%Y%m%d-%H%M%S-%f}.zip"
    write_backup(folder, file, database, path)
    tell(f"The project as it was before this {what} is in {path}.")


def restore(path: Path, folder: Path) -> None:
    """Into a new folder, or in place of a project, which is backed up first. That keeps its own database."""
    from .project import Project  # which backs up before a migration

    is_new = not is_project(folder)
    if is_new and (folder / DATABASE_NAME).exists():
        raise HoplensError(f"{folder} has a {DATABASE_NAME}, but no {FILE_NAME}. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".hoplens-", dir=folder) as name:
        _unpack(path, scratch := Path(name))
        file = replace(read_project_file(scratch), database=None if is_new else read_project_file(folder).database)
        with closing(Database.open(sqlite_url(scratch / DATABASE_NAME))) as given:
            if not is_new:
                with Project.open(folder) as project:
                    back_up_before("restore", folder, read_project_file(folder), project.database)
                    replace_all(given, project.database)
        if is_new:
            (scratch / DATABASE_NAME).replace(folder / DATABASE_NAME)
        for adapted in folder.glob(ADAPTED.format("*")):
            adapted.unlink()
        for weights in _weights_in(scratch):
            (target := folder / weights.relative_to(scratch)).parent.mkdir(exist_ok=True)
            weights.replace(target)
    if is_new or file != read_project_file(folder):
        write_project_file(folder, file)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if missing := {FILE_NAME, DATABASE_NAME} - set(archive.namelist()):
                raise HoplensError(f"{path} has no {min(missing)}. Name a file that `hoplens backup` wrote.")
            if (size := sum(entry.file_size for entry in archive.infolist())) > shutil.disk_usage(folder).free:
                raise HoplensError(f"{path} unpacks to {size:,} bytes, and the disk has no room for that.")
            archive.extractall(folder)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise HoplensError(f"{path} cannot be unpacked ({error}). Nothing was changed.") from error


def _weights_in(folder: Path) -> list[Path]:
    return [path for pattern in WEIGHTS for path in folder.glob(pattern) if path.relative_to(folder).parts[0][0] != "."]
