"""The Browse page."""

import streamlit as st

from ..components.editors import sentence_browser
from ..components.progress import progress_charts
from ..project import Project


def browse_page(project: Project) -> None:
    sentences, progress = st.tabs(["Sentences", "Progress and label counts"], on_change="rerun")
    with sentences:
        sentence_browser(project)
    if progress.open:
        with progress:
            progress_charts(project)
