"""A run as a file."""

from pathlib import Path
from typing import Literal, get_args

import msgspec

from ...annotations import HoplensError, Trace
from ...annotations.formats import write_whole
from ..exporting import refuse_to_overwrite
from ..project import Project
from .runs import visible_run

RunFormat = Literal["json", "graphml", "html"]


def exported_run(project: Project, run: int, format: RunFormat) -> str:
    return _as_text(visible_run(project, run), format)


def write_run(project: Project, trace: Trace, path: Path) -> None:
    refuse_to_overwrite(project, path)
    write_whole(path, [_as_text(trace, format_of(path))])


def format_of(path: Path) -> RunFormat:
    for format in get_args(RunFormat):
        if path.suffix.lower() == f".{format}":
            return format
    raise HoplensError(f"A run cannot be written to {path}. End the name in .json, .graphml or .html.")


def _as_text(trace: Trace, format: RunFormat) -> str:
    if format == "json":
        return msgspec.json.encode(trace).decode() + "\n"
    if format == "graphml":
        from .graphml import graphml

        return graphml(trace)
    from .offline_page import offline_page

    return offline_page(trace)
