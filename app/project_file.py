"""`hoplens.toml`, the file that makes a folder a project."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from ..annotations import HoplensError
from ..annotations.formats import write_whole

FILE_NAME, DATABASE_NAME = "hoplens.toml", "hoplens.db"
Name = Annotated[str, msgspec.Meta(min_length=1)]


class ProjectFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Paths may be relative to the project's folder."""

    language: Name = "en"
    annotator: Name = "me"  # whose corrections are made and used
    encoder: Name | None = None  # a Hugging Face name or a folder
    weights: Name | None = None
    reader: Name | None = None  # like `encoder`, for the hub reader
    reader_weights: Name | None = None
    spacy: Name | None = None  # a spaCy pipeline that suggests labels in place of the model
    database: Name | None = None  # a PostgreSQL URL, in place of the SQLite file
    sparql: Name | None = None  # an endpoint whose facts are used beside the project's
    sparql_seconds: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 30


def is_project(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def read_project_file(folder: Path) -> ProjectFile:
    if not is_project(folder):
        raise HoplensError(f"{folder} is not a project: it has no {FILE_NAME}. Make one with: hoplens init {folder}")
    try:
        return msgspec.convert(tomllib.loads((folder / FILE_NAME).read_text("utf-8-sig")), ProjectFile)
    except ValueError as error:
        keys = ", ".join(ProjectFile.__struct_fields__)
        raise HoplensError(f"{folder / FILE_NAME}: {error}. It is UTF-8 TOML, with the keys {keys}.") from error


def write_project_file(folder: Path, content: ProjectFile) -> None:
    import tomlkit  # only a new project needs it

    given = {key: value for key, value in msgspec.structs.asdict(content).items() if value is not None}
    if not content.sparql:
        del given["sparql_seconds"]
    _write(folder, tomlkit.dumps(given))


def set_in_project_file(folder: Path, **values: str | None) -> None:
    """None removes a key. Comments stay."""
    import tomlkit

    document = tomlkit.parse((folder / FILE_NAME).read_text("utf-8-sig"))
    for key, value in values.items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    _write(folder, tomlkit.dumps(document))


def _write(folder: Path, text: str) -> None:
    write_whole(folder / FILE_NAME, [text])
    if {"database", "sparql"} & tomllib.loads(text).keys():
        (folder / FILE_NAME).chmod(0o600)  # a URL may hold a password
