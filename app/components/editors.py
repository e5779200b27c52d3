"""The sentence editor, and the other components that change labels."""

from ...annotations import Sentence
from ..editing.items import item_for, search_of
from ..project import Project
from .mount import api_url, mount

_SHARED_STYLES = ("shared/controls.css", "shared/picker.css")
_EDITOR_STYLES = (*_SHARED_STYLES, "editor/editor.css", "editor/canvas.css")


def sentence_editor(project: Project, sentence: Sentence, key: str) -> None:
    """Edits one sentence, given a run's analysis of it. The page reruns whenever edits have been committed."""
    data = {"api": api_url(project), "item": item_for(project, sentence)}
    mount("editor/embedded.js", data, key=key, styles=_EDITOR_STYLES, on_committed_change=lambda: None)


def sentence_stream(project: Project) -> None:
    """Edits the project's sentences, one after another."""
    data = {"api": api_url(project), "sources": search_of(project).sources()}
    mount("editor/stream.js", data, key="sentence-stream", styles=_EDITOR_STYLES)


def sentence_browser(project: Project) -> None:
    search = search_of(project)
    data = {"api": api_url(project), "sources": search.sources(), "annotators": search.annotators()}
    mount("browse/browse.js", data, key="sentence-browser", styles=(*_EDITOR_STYLES, "browse/browse.css"))


def label_set_editor(project: Project) -> None:
    data = {"api": api_url(project)}
    mount("labels/labels.js", data, key="label-sets", styles=(*_SHARED_STYLES, "labels/labels.css"))
