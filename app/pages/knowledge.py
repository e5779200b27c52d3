"""The Knowledge page."""

from ..components.editors import knowledge_editor
from ..project import Project


def knowledge_page(project: Project) -> None:
    knowledge_editor(project)
