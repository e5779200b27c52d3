"""The app's pages, and what they all share."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ...annotations import HoplensError
from ...annotations.errors import UNEXPECTED
from ..components import FOLDER
from ..pages.annotate import annotate_page
from ..pages.ask import ask_page
from ..pages.browse import browse_page
from ..pages.evaluate import evaluate_page
from ..pages.knowledge import knowledge_page
from ..pages.labels import labels_page
from ..pages.text import literal
from ..project import Project

# The first is the home page.
PAGES: dict[str, Callable[[Project], None]] = {
    "Ask": ask_page,
    "Knowledge": knowledge_page,
    "Evaluate": evaluate_page,
    "Annotate": annotate_page,
    "Browse": browse_page,
    "Labels": labels_page,
}
FOR_VISITORS = ("Ask", "Knowledge", "Evaluate")


def show_page(project: Project) -> None:
    st.set_page_config(page_title="Hoplens", page_icon=str(FOLDER / "shared" / "icon.svg"), layout="wide")
    st.logo(str(FOLDER / "shared" / "icon.svg"))
    st.html(FOLDER / "shared" / "page.css")
    pages = [
        st.Page(partial(page, project), title=title, url_path=title.lower(), default=place == 0)
        for place, (title, page) in enumerate(PAGES.items())
        if title in FOR_VISITORS or not project.database.is_read_only
    ]
    st.navigation(pages, position="top").run()


def show_error(error: Exception) -> bool:
    """Stands in for Streamlit's traceback, which still goes to the server's log."""
    known = isinstance(error, HoplensError)
    st.error(literal(str(error)) if known else UNEXPECTED)
    return True
