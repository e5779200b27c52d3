"""The sentence editor, and the other components that change labels or knowledge."""

from ...annotations.team import GOLD
from ..editing.items import search_of
from ..project import Project
from .mount import api_url, mount

_SHARED_STYLES = ("shared/controls.css", "shared/picker.css")
EDITOR_STYLES = (*_SHARED_STYLES, "editor/editor.css", "editor/canvas.css")


def sentence_stream(project: Project) -> None:
    """Edits the project's sentences, one after another."""
    data = {"api": api_url(project), "sources": search_of(project).sources()}
    mount("editor/stream.js", data, key="sentence-stream", styles=EDITOR_STYLES)


def sentence_browser(project: Project) -> None:
    search = search_of(project)
    annotators = search.annotators() if project.may("admin") else []
    data = {"api": api_url(project), "sources": search.sources(), "annotators": annotators}
    mount("browse/browse.js", data, key="sentence-browser", styles=(*EDITOR_STYLES, "browse/browse.css"))


def label_set_editor(project: Project) -> None:
    data = {"api": api_url(project)}
    mount("labels/labels.js", data, key="label-sets", styles=(*_SHARED_STYLES, "labels/labels.css"))


def knowledge_editor(project: Project) -> None:
    data = {"api": api_url(project), "isReadOnly": not project.may("admin")}
    mount("knowledge/knowledge.js", data, key="knowledge", styles=("shared/controls.css", "knowledge/knowledge.css"))


def review(project: Project) -> None:
    main, gold = project.with_labels(None), project.as_annotator(GOLD)
    data = {"mainApi": api_url(main), "goldApi": api_url(gold), "labels": main.annotator}
    mount("review/review.js", data, key="review", styles=(*EDITOR_STYLES, "browse/browse.css", "review/review.css"))


def sign_in_form(ticket: str = "") -> None:
    """With a ticket, it signs in by itself."""
    mount("account/sign_in.js", {"ticket": ticket}, key="sign-in", styles=("shared/controls.css",))
