"""Use cases, the command line and the browser app."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .project import Project

__all__ = ["Project"]


def __getattr__(name: str) -> object:
    """`Project` is imported on first use, so that `hoplens --help` need not load the database layer."""
    if name != "Project":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .project import Project

    return Project
