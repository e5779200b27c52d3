"""A training's scores and losses."""

from collections.abc import Mapping, Sequence

import streamlit as st

from ...annotations.label_sets import PALETTE
from ...annotations.training import Score
from ..learning.progress import POINTS


def score_table(scores: Sequence[Score], before: str) -> None:
    def change(score: Score) -> str:
        if score.after is None:
            return ""
        gain = score.after - score.before
        return f":{'green' if gain > 0 else 'red' if gain < 0 else 'gray'}[{gain:+.1f}]"

    rows = {
        "Score": [score.name for score in scores],
        "Items": [f"{score.items:,}" for score in scores],
        before: [f"{score.before:.1f}" for score in scores],
        "This one": ["…" if score.after is None else f"{score.after:.1f}" for score in scores],
        "Change": list(map(change, scores)),
    }
    if scores:
        st.table(rows, border="horizontal")


def loss_charts(losses: Mapping[str, Sequence[float]]) -> None:
    import altair  # slow to import

    for name, points in losses.items():
        rows = [{"done": (place + 1) / POINTS, "loss": loss} for place, loss in enumerate(points)]
        chart = altair.Chart(altair.InlineData(rows), height=190).mark_line(color=PALETTE["blue"])
        x = altair.X("done:Q", title=None, scale=altair.Scale(domain=[0, 1]), axis=altair.Axis(format="%"))
        st.altair_chart(chart.encode(x=x, y=altair.Y("loss:Q", title=f"Loss: {name}")))
