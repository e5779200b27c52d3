"""The Ask page: ask, watch, fork, correct, replay."""

from ..components.debugger import debugger
from ..project import Project


def ask_page(project: Project) -> None:
    debugger(project)
