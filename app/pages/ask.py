"""The Ask page: ask, watch, correct, replay."""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import streamlit as st

from ...annotations import Settings, Sources, Trace
from ..components.editors import sentence_editor
from ..components.traces import answer_view, expansion_view
from ..demo import example_questions
from ..project import Project
from .text import literal

SOURCES: dict[Sources, str] = {"both": "Facts and text", "kb": "Facts only", "text": "Text only"}


class Shown(NamedTuple):
    trace: Trace
    replays: Trace | None


def ask_page(project: Project) -> None:
    question, sources = question_form()
    if not question:
        introduction(project)
        return
    wait_for_model(project)
    hub_reader = project.model.hub_reader
    settings = Settings(sources, reader="own" if hub_reader.is_pending else "hub")
    trace, replays = current_run(project, question, settings)
    answer_view(trace, replays)
    if trace.reader == "own" and trace.answer_type != "entity":
        if hub_reader.has_failed:
            st.caption(literal(hub_reader.activity))
        elif settings.reader == "own":
            hub_reader.start()
            reader_progress(project)
    st.markdown("**How the question was read** :gray[· Correct a label here, and the run is replayed with it.]")
    sentence_editor(project, trace.analysis, key="question-editor")
    if trace.steps:
        st.markdown("**How the subgraph grew** :gray[· Each step takes the hops that cover most of the question.]")
        expansion_view(trace)


def question_form() -> tuple[str, Sources]:
    with st.form("ask", border=False):
        text, sources, submit = st.columns([7, 1.7, 0.9], vertical_alignment="bottom")
        question = text.text_input(
            "Question", key="question", placeholder="Ask about this project's facts and documents, or state a claim."
        )
        chosen = sources.selectbox("Answer from", list(SOURCES), format_func=SOURCES.__getitem__)
        submit.form_submit_button("Ask", type="primary", width="stretch")
    return question.strip(), chosen


def introduction(project: Project) -> None:
    st.markdown(
        "Hoplens answers questions that take several steps through facts and documents, and shows each step. "
        "Where it misreads something, you correct the label and it runs again."
    )
    examples = example_questions(project)
    if examples:
        st.caption("Try one of these. The demo holds facts about countries, and model-written passages.")
    for example in examples:
        st.button(literal(example), on_click=st.session_state.update, args=[{"question": example}])


def wait_for_model(project: Project) -> None:
    with ThreadPoolExecutor(1) as background:
        loading, notice = background.submit(project.load_model), st.empty()
        while not wait([loading], timeout=0.3).done:
            notice.info(literal(project.model_activity))
    notice.empty()
    loading.result()


@st.fragment(run_every=1)
def reader_progress(project: Project) -> None:
    """The question is asked again once the reader is there."""
    hub_reader = project.model.hub_reader
    if not hub_reader.is_pending:
        st.rerun()
    st.info(literal(f"A more accurate reader is on its way. {hub_reader.activity}"))


def current_run(project: Project, question: str, settings: Settings) -> Shown:
    """The run on screen, made again when the question or anything that it rests on has changed."""
    shown: Shown | None = st.session_state.get("shown")
    if shown is None or (shown.trace.question.text, shown.trace.inputs.settings) != (question, settings):
        shown = Shown(project.ask(question, settings), None)
    elif project.changed_since(shown.trace):
        shown = Shown(project.ask(question, settings), shown.trace)
    st.session_state["shown"] = shown
    return shown
