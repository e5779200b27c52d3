"""Opening the files of a data folder."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ....annotations import HoplensError


def content(path: Path) -> str:
    if not path.is_file():
        raise HoplensError(f"The data folder has no {path}. docs/training.md lists the files that training reads.")
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode(errors="replace")


def json_value(path: Path) -> Any:
    return msgspec.json.decode(content(path))


def json_lines(path: Path) -> list[Any]:
    return msgspec.json.Decoder().decode_lines(content(path))


def column_sentences(path: Path) -> Iterator[list[list[str]]]:
    """Sentences of a file with a word a line, each word as its columns."""
    for block in content(path).split("\n\n"):
        rows = [line.split() for line in block.split("\n") if not line.startswith("-DOCSTART-")]
        if rows := [row for row in rows if len(row) > 1]:
            yield rows
