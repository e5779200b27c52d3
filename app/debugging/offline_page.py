"""A run as one HTML file. It holds the app's own view modules, and can fetch nothing."""

import html
import posixpath
import re
from base64 import b64encode
from importlib.metadata import distribution
from pathlib import Path
from string import Template

import msgspec

from ...annotations import Trace
from .subgraph import subgraph

COMPONENTS = Path(__file__).parents[1] / "components"
STYLES = ("shared/controls.css", "trace/trace.css")
VIS = "vis-9.1.2/vis-network.min.js"  # in pyvis's `lib` folder
_ENTRY = "trace/offline.js"
_IMPORT = re.compile(r'(?<=from ")\.[^"]+(?=";)')


def offline_page(trace: Trace) -> str:
    vis = Path(str(distribution("pyvis").locate_file(f"pyvis/lib/{VIS}"))).read_text("utf-8")
    data = {
        "run": {"trace": trace, "graph": subgraph(trace), "is_whole": True},
        "visUrl": _as_url(vis),
        "css": "".join((COMPONENTS / style).read_text("utf-8") for style in STYLES),
    }
    page = Template((COMPONENTS / "trace/offline.html").read_text("utf-8"))
    modules = {"imports": _modules(_ENTRY, {})}
    return page.substitute(title=html.escape(trace.question.text), modules=_in_script(modules), data=_in_script(data))


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """Each as a data URL, which cannot import by a relative path. So they name each other through an import map."""
    if name not in found:
        found[name] = ""

        def mapped(relative: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0]))
            _modules(other, found)
            return other

        found[name] = _as_url(_IMPORT.sub(mapped, (COMPONENTS / name).read_text("utf-8")))
    return found


def _as_url(script: str) -> str:
    return "data:text/javascript;charset=utf-8;base64," + b64encode(script.encode()).decode()


def _in_script(value: object) -> str:
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")
