"""The directions in which the four packages may import each other."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "annotations": {"annotations"},
    "db": {"annotations", "db"},
    "model": {"annotations", "model"},
    "app": {"annotations", "db", "model", "app"},
}
STREAMLIT_USERS = {"server", "pages", "components"}


def imports_of(path: Path) -> list[tuple[str, bool]]:
    """Each name imported anywhere in the file, in full, and whether the import is relative."""
    package = ".".join(("hoplens", *path.relative_to(ROOT).parent.parts))
    found = []
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found += [(alias.name, False) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            found += [(f"{module}.{alias.name}", node.level > 0) for alias in node.names]
    return found


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_between_packages_are_relative_and_run_one_way(package):
    files = list((ROOT / package).rglob("*.py"))
    wrong = [
        (str(path.relative_to(ROOT)), name)
        for path in files
        for name, relative in imports_of(path)
        if name.startswith("hoplens.") and not (relative and name.split(".")[1] in MAY_IMPORT[package])
    ]
    assert files
    assert wrong == []


def test_only_the_server_pages_and_components_import_streamlit():
    users = {
        path.relative_to(ROOT).with_suffix("").parts[:2]
        for package in MAY_IMPORT
        for path in (ROOT / package).rglob("*.py")
        if any(name.partition(".")[0] == "streamlit" for name, _ in imports_of(path))
    }
    assert users <= {("app", part) for part in STREAMLIT_USERS}
