"""The Evaluate page: run a question set, see where it fails, compare two runs of it."""

from datetime import datetime

import streamlit as st
from msgspec.structs import asdict, replace

from ...annotations import Settings
from ...annotations.evaluation import Plan
from ..components.results import results
from ..evaluation_jobs import MODELS_FOLDER
from ..project import Project
from .text import literal

SOURCES = {"both": "Facts and text", "kb": "Facts only", "text": "Text only"}
DEFAULTS = Settings()


def evaluate_page(project: Project) -> None:
    if project.may("annotator"):
        start_form(project)
    plans = project.evaluations.store.plans(project.seen_annotator)
    for number in filter(plans.__contains__, project.evaluations.running()):
        bar, stop = st.columns([10, 1], vertical_alignment="bottom")
        if project.may("annotator") and stop.button("Stop", f"stop {number}", width="stretch"):
            project.evaluations.stop(number)
        with bar:
            progress(project, number, plans[number].questions)
    if not plans:
        st.caption("Results appear here: scores by question type, and each failure under the stage that lost it.")
        return
    first, second, remove = st.columns([5, 5, 1], vertical_alignment="bottom")
    names = {number: described(number, plan) for number, plan in plans.items()}
    shown = first.selectbox("Results of", list(plans), format_func=names.__getitem__, key=f"shown {max(plans)}")
    alike = [n for n, plan in plans.items() if n != shown and plan.question_set == plans[shown].question_set]
    other = second.selectbox("Compared with", alike, None, names.__getitem__, placeholder="Another run of this set")
    if project.may("annotator"):
        with remove.popover("Delete", width="stretch"):
            if st.button(f"Delete run {shown} for good"):
                project.evaluations.remove(shown)
                st.rerun()
    outcomes = {number: project.evaluations.store.outcomes(number) for number in (shown, other) if number}
    for number, own in outcomes.items():
        if len(own) < plans[number].questions and number not in project.evaluations.running():
            why = project.evaluations.problems.get(number, "")
            st.warning(
                literal(f"Run {number} ended after {len(own):,} of {plans[number].questions:,} questions. {why}")
            )
    results({number: own for number, own in outcomes.items() if own})


def start_form(project: Project) -> None:
    sets = project.questions.sets()
    if not sets:
        st.info("There are no questions yet. Keep one from the Ask page, or import a set on the Data page.")
        return
    with st.form("evaluate", border=False):
        columns = st.columns([3, 2, 2, 1.4, 1.4, 1], vertical_alignment="bottom")
        name = columns[0].selectbox("Question set", list(sets), format_func=lambda name: f"{name} ({sets[name]:,})")
        sources = columns[1].selectbox("Answer from", list(SOURCES), format_func=SOURCES.__getitem__)
        weights = columns[2].selectbox(
            "Model",
            ["", *project.evaluations.other_weights()],
            format_func=lambda name: name or "The project's",
            help=f"Weights files in the project's `{MODELS_FOLDER}` folder are offered too.",
        )
        limit = columns[3].number_input("At most", 1, value=None, placeholder="All")
        with columns[4].popover("Settings", width="stretch"):
            changes = {
                "top_n": st.number_input("Hops taken at each step", 1, value=DEFAULTS.top_n, help="N"),
                "min_gain": st.number_input("Least gain to go on", 0.0, value=DEFAULTS.min_gain, step=0.25, help="ξ"),
                "max_objects": st.number_input("Most objects in the queue", 0, value=DEFAULTS.max_objects, help="ζ"),
                "max_hops": st.number_input("Longest path", 1, value=DEFAULTS.max_hops),
                "reader": "own" if st.checkbox("Read with the model's own answer layer") else "hub",
                "half_the_facts": st.checkbox("Hide half the facts"),
            }
        if columns[5].form_submit_button("Run", type="primary", width="stretch"):
            settings = replace(DEFAULTS, sources=sources, **changes)
            project.evaluations.start(name, settings, weights, limit, project.annotator)


@st.fragment(run_every=0.5)
def progress(project: Project, number: int, total: int) -> None:
    if number not in project.evaluations.running():
        st.rerun()
    done = project.evaluations.store.done(number)
    st.progress(done / total, f"Run {number}: {done:,} of {total:,} questions. It goes on if you leave this page.")


def described(number: int, plan: Plan) -> str:
    changes = [f"{name} {value}" for name, value in asdict(plan.settings).items() if value != getattr(DEFAULTS, name)]
    parts = [f"Run {number}", plan.question_set, plan.weights, *changes]
    return " · ".join([*filter(None, parts), f"{datetime.fromtimestamp(plan.made_at):%d %b %H:%M}"])
