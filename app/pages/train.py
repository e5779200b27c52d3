"""The Train page: teach the model the project's labels, and choose among its versions."""

from datetime import datetime

import streamlit as st

from ...annotations.team import GOLD
from ...annotations.training import Mode, Training
from ..components.training import loss_charts, score_table
from ..editing.items import search_of
from ..learning import jobs
from ..learning.versions import outcome, remove_version, switch_to, what_was_taught
from ..project import Project
from .text import literal

MODES: dict[Mode, str] = {"quick": "Quick: the heads alone", "full": "Full: the encoder too"}
LISTED = 100


def train_page(project: Project) -> None:
    running = jobs.under_way(project)
    controls(project, is_busy=bool(running))
    if running:
        with st.container(border=True):
            live, stop = st.columns([10, 1])
            if stop.button("Cancel", width="stretch"):
                jobs.cancel(project, running[0])
                st.rerun()
            with live:
                progress(project, running[0])
    else:
        watch_for_a_start(project)
    ended = {n: one for n, one in project.trainings.all().items() if one.mode != "check" and not one.is_under_way}
    if ended:
        versions(project, ended)
    elif not running:
        st.caption(
            "Training learns from the layers that have been confirmed, accepted questions and regression cases. "
            "It holds a sixth of them back, and switches the new version on unless it scores worse."
        )


def controls(project: Project, is_busy: bool) -> None:
    labels, mode, start, automatic = st.columns([3, 3, 1.3, 3], vertical_alignment="bottom")
    names = list(dict.fromkeys([project.main_annotator, *search_of(project).annotators()]))
    whose = labels.selectbox(
        "Learn from the labels of", names, format_func=lambda n: "the team (gold)" if n == GOLD else n
    )
    how = mode.selectbox("Mode", list(MODES), format_func=MODES.__getitem__)
    if start.button("Train", type="primary", width="stretch", disabled=is_busy):
        jobs.start(project.with_labels(whose), how)
        st.rerun()
    now = project.settings.get().train_every
    every = automatic.number_input(
        "Train by itself after so many accepted sentences", 1, value=now or None, step=25, placeholder="Never"
    )
    if (every or 0) != now:
        project.settings.change(train_every=every or 0)


@st.fragment(run_every=1)
def progress(project: Project, number: int) -> None:
    running = jobs.under_way(project)
    if not running or running[0] != number:
        st.rerun()
    training = running[1]
    name = "A check for mistakes" if training.mode == "check" else f"Training {number}"
    st.progress(training.share_done, f"{name}: {training.activity or 'Starting.'} It goes on if you leave this page.")
    details(training, f"Version {training.compared_with}")


@st.fragment(run_every=3)
def watch_for_a_start(project: Project) -> None:
    if jobs.under_way(project):
        st.rerun()


def versions(project: Project, ended: dict[int, Training]) -> None:
    in_use = project.settings.get().model_version
    listed = list(dict.fromkeys([*list(ended)[:LISTED], in_use, 0]))

    def title(number: int) -> str:
        made = ended.get(number)
        what = (
            f"{made.mode} · {made.labels} · {datetime.fromtimestamp(made.made_at):%d %b %H:%M}" if made else "untuned"
        )
        state = " · in use" if number == in_use else f" · {made.state}" if made and not made.is_version else ""
        return f"Version {number} · {what}{state}"

    choice, use, remove = st.columns([8, 1.6, 1.3], vertical_alignment="bottom")
    shown = choice.selectbox("Versions", listed, format_func=title, key=f"version {listed[0]} {len(listed)} {in_use}")
    training = ended.get(shown)
    if use.button(
        "Use this one", width="stretch", disabled=shown == in_use or bool(training and not training.is_version)
    ):
        switch_to(project, shown)
        st.rerun()
    with remove.popover("Delete", width="stretch", disabled=shown in (0, in_use)):
        if st.button(f"Delete version {shown} for good"):
            remove_version(project, shown)
            st.rerun()
    if training:
        say = st.success if shown == in_use else st.warning if training.worse or training.state == "failed" else st.info
        say(literal(outcome(shown, training, in_use)))
        st.caption(literal(what_was_taught(training)))
        details(training, f"Version {training.compared_with}")


def details(training: Training, before: str) -> None:
    table, charts = st.columns(2, gap="large")
    with table:
        score_table(training.scores, before)
    with charts:
        loss_charts(training.losses)
