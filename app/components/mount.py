"""Serves this folder, and mounts its modules in a page."""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import msgspec
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from streamlit.components.v2 import component

from ...annotations.team import GOLD
from ..project import Project

FOLDER = Path(__file__).parent
_PYVIS = distribution("pyvis")  # importing it would import IPython

_loader = component("hoplens", js=(FOLDER / "shared" / "loader.js").read_text(encoding="utf-8"))


def mount(module: str, data: Any, *, key: str, styles: Sequence[str] = ()) -> None:
    """Shows the ES module at the path `module`, relative to this folder, in a shadow root with the sheets `styles`.

    Its default export is called as Streamlit calls a component, at first and whenever `data` changes, once the sheets
    have loaded. `data` may hold records.
    """
    payload = {
        "module": component_url(module),
        "styles": tuple(map(component_url, styles)),  # to see if a list is a table, Streamlit would import pandas
        "json": msgspec.json.encode(data).decode(),
    }
    _loader(key=key, data=payload)


def api_url(project: Project) -> str:
    """Names the project and the annotator, so that edits which a browser has kept cannot become another's."""
    is_alone = project.person is None and project.annotator != GOLD
    whose = "" if is_alone else f"-{blake2b(project.annotator.encode(), digest_size=8).hexdigest()}"
    return f"/api/{project.labels.identity()}{whose}/"


def component_url(path: str) -> str:
    return f"/components/{_version()}/{path}"


def pyvis_url(path: str) -> str:
    """`path` is relative to pyvis's `lib` folder, as in `vis-9.1.2/vis-network.min.js`."""
    return f"/pyvis/{_PYVIS.version}/{path}"


def static_routes() -> list[BaseRoute]:
    return [
        Mount(component_url(""), StaticFiles(directory=FOLDER)),
        Mount(pyvis_url(""), StaticFiles(directory=str(_PYVIS.locate_file("pyvis/lib")))),
    ]


@cache
def _version() -> str:
    """Changes with any script or style sheet, so that a browser never mixes cached files with new ones."""
    files = sorted(path for path in FOLDER.rglob("*") if path.suffix in {".js", ".css"})
    return blake2b(b"".join(path.read_bytes() for path in files), digest_size=6).hexdigest()
