"""Charts of the annotator's progress, and of the labels in use."""

from collections import Counter
from typing import TYPE_CHECKING

import streamlit as st

from ...annotations import Layer
from ...annotations.label_sets import PALETTE
from ..editing.items import search_of
from ..project import Project

if TYPE_CHECKING:
    import altair

_TITLES: dict[Layer, str] = {
    "entities": "Entities",
    "relations": "Relations",
    "constituents": "Constituents",
    "pos": "POS tags",
    "dependencies": "Dependencies",
}
_STATUS_COLOURS = {"accepted": "green", "edited": "blue", "skipped": "orange", "new": "grey"}
_MOST_BARS = 20


def progress_charts(project: Project) -> None:
    search = search_of(project)
    statuses = Counter({str(status): count for status, count in search.status_counts().items()})
    colours = {status: PALETTE[colour] for status, colour in _STATUS_COLOURS.items()}
    charts = {"Sentences": _bars(statuses, colours)} if statuses.total() else {}
    counts, label_sets = search.label_counts(), project.labels.sets.all()
    for layer, title in _TITLES.items():
        if counts[layer]:
            charts[title] = _bars(counts[layer], {label.name: label.colour for label in label_sets[layer]})
    columns = st.columns(3, gap="large")
    for place, (title, chart) in enumerate(charts.items()):
        columns[place % 3].markdown(f"**{title}**")
        columns[place % 3].altair_chart(chart)
    st.caption(
        f"Each chart shows up to {_MOST_BARS} labels, the most used first. "
        "Suggestions are counted once their sentence has been edited or accepted."
    )


def _bars(counts: Counter[str], colours: dict[str, str]) -> altair.LayerChart | altair.FacetChart:
    import altair  # slow to import, and only this tab needs it

    rows = [
        {"name": name, "count": count, "colour": colours.get(name, PALETTE["grey"])}
        for name, count in counts.most_common(_MOST_BARS)
    ]
    base = altair.Chart(altair.InlineData(rows), height=altair.Step(24)).encode(
        x=altair.X("count:Q", axis=None, scale=altair.Scale(domainMax=rows[0]["count"] * 1.2)),
        y=altair.Y("name:N", sort=None, title=None),
        tooltip=["name:N", altair.Tooltip("count:Q", format=",")],
    )
    bars = base.mark_bar(cornerRadiusEnd=3).encode(color=altair.Color("colour:N", scale=None))
    numbers = base.mark_text(align="left", dx=4, color=PALETTE["grey"]).encode(text=altair.Text("count:Q", format=","))
    return bars + numbers
