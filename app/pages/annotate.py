"""The Annotate page."""

from ..components.editors import sentence_stream
from ..project import Project


def annotate_page(project: Project) -> None:
    sentence_stream(project)
