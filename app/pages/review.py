"""The Review page: likely mistakes, agreement and adjudication."""

from ..components.editors import review
from ..project import Project


def review_page(project: Project) -> None:
    review(project)
