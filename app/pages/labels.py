"""The Labels page."""

from ..components.editors import label_set_editor
from ..project import Project


def labels_page(project: Project) -> None:
    label_set_editor(project)
