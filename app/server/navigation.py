"""The app's pages, and what they all share."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ...annotations import HoplensError
from ...annotations.errors import UNEXPECTED
from ...annotations.team import Role
from ..components import FOLDER
from ..pages.annotate import annotate_page
from ..pages.ask import ask_page
from ..pages.browse import browse_page
from ..pages.data import data_page
from ..pages.evaluate import evaluate_page
from ..pages.knowledge import knowledge_page
from ..pages.labels import labels_page
from ..pages.review import review_page
from ..pages.sign_in import account_page, sign_in_page
from ..pages.team import team_page
from ..pages.text import literal
from ..pages.train import train_page
from ..project import Project
from .access import Access

# With the least role that may open each. The first is the home page.
PAGES: dict[str, tuple[Callable[[Project], None], Role]] = {
    "Ask": (ask_page, "viewer"),
    "Knowledge": (knowledge_page, "viewer"),
    "Evaluate": (evaluate_page, "viewer"),
    "Annotate": (annotate_page, "annotator"),
    "Browse": (browse_page, "annotator"),
    "Data": (data_page, "admin"),
    "Labels": (labels_page, "admin"),
    "Review": (review_page, "admin"),
    "Train": (train_page, "admin"),
    "Team": (team_page, "admin"),
}


def show_page(access: Access) -> None:
    """Checks the role at every rerun. Callbacks and fragments bypass this, so pages change nothing in them."""
    st.set_page_config(page_title="Hoplens", page_icon=str(FOLDER / "shared" / "icon.svg"), layout="wide")
    st.logo(str(FOLDER / "shared" / "icon.svg"))
    st.html(FOLDER / "shared" / "page.css")
    project = access.visitor(st.context.cookies)
    if project is None:
        # Under every name, so that a link still leads to its page once the visitor has signed in.
        shown = dict.fromkeys((*PAGES, "Account"), partial(sign_in_page, access.project, access.ticket_for))
    else:
        shown = {title: partial(page, project) for title, (page, role) in PAGES.items() if project.may(role)}
    if project and project.person:
        may_try = partial(access.attempts.begin, project.person, "signed in")
        shown["Account"] = partial(account_page, project, st.context.cookies[access.cookie], may_try)
    pages = [
        st.Page(page, title=title, url_path=title.lower(), default=title == "Ask") for title, page in shown.items()
    ]
    st.navigation(pages, position="top" if project else "hidden").run()


def show_error(error: Exception) -> bool:
    """Stands in for Streamlit's traceback, which still goes to the server's log."""
    known = isinstance(error, HoplensError)
    st.error(literal(str(error)) if known else UNEXPECTED)
    return True
