"""An evaluation's scores, charts and questions, alone or beside another's."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import mean
from typing import TYPE_CHECKING, Any

import streamlit as st

from ...annotations.evaluation import Outcome
from ...annotations.label_sets import PALETTE
from ..evaluation_jobs import main_score
from ..terminal import HEADINGS

if TYPE_CHECKING:
    import altair

Outcomes = Mapping[int, Outcome]  # by id


def results(runs: Mapping[int, Outcomes]) -> None:
    """Two runs are compared on the questions that both have scored."""
    if not runs:
        return
    shared = min(map(len, runs.values()))
    named = {f"Run {number}": dict(list(outcomes.items())[:shared]) for number, outcomes in runs.items()}
    if len({tuple(outcome.question for outcome in own.values()) for own in named.values()}) > 1:
        st.warning("The set has changed between these runs, so they cannot be compared.")
        return
    _scores(named)
    by_type, by_stage = st.columns(2, gap="large")
    by_type.markdown("**Score by question type**", help="P@1, answer F1 or the verdict's accuracy, as the set allows.")
    by_type.altair_chart(_bars({name: _by_type(own) for name, own in named.items()}, ".0f"))
    by_stage.markdown("**Failures by the stage that lost the answer**")
    stages = {name: Counter(o.stage for o in own.values() if o.stage != "answered") for name, own in named.items()}
    if any(stages.values()):
        by_stage.altair_chart(_bars({name: dict(own.most_common()) for name, own in stages.items()}, ","))
    else:
        by_stage.caption("None failed.")
    _questions(named, sorted({stage for own in stages.values() for stage in own}))


def _scores(runs: Mapping[str, Outcomes]) -> None:
    from ...model.scoring import mean_scores

    shown, *others = (mean_scores(outcome.scores for outcome in own.values()) for own in runs.values())
    with st.container(horizontal=True, gap="large"):
        st.metric("Questions", f"{len(next(iter(runs.values()))):,}", width="content")
        for name in filter(shown.__contains__, HEADINGS):
            change = (
                f"{shown[name] - others[0][name]:+.1f}"
                if others and others[0].get(name, shown[name]) != shown[name]
                else None
            )
            colour = "off" if name == "subgraph_entities" else "normal"
            st.metric(HEADINGS[name], f"{shown[name]:.1f}", change, colour, width="content")


def _by_type(outcomes: Outcomes) -> dict[str, float]:
    scores = defaultdict(list)
    for outcome in outcomes.values():
        scores[outcome.kind or "no type"].append(main_score(outcome.scores))
    return {f"{kind} ({len(own):,})": 100 * mean(own) for kind, own in sorted(scores.items())}


def _bars(runs: Mapping[str, Mapping[Any, float]], format: str) -> altair.LayerChart | altair.FacetChart:
    import altair  # slow to import

    rows = [{"run": run, "name": name, "value": value} for run, own in runs.items() for name, value in own.items()]
    colours = altair.Scale(domain=list(runs), range=[PALETTE["blue"], PALETTE["orange"]])
    base = altair.Chart(altair.InlineData(rows), height=altair.Step(18)).encode(
        x=altair.X("value:Q", axis=None, scale=altair.Scale(domainMax=1.15 * max(1, *(row["value"] for row in rows)))),
        y=altair.Y("name:N", sort=None, title=None, axis=altair.Axis(labelLimit=220)),
        yOffset=altair.YOffset("run:N", sort=list(runs)),
    )
    legend = altair.Legend(title=None, orient="bottom") if len(runs) > 1 else None
    bars = base.mark_bar(cornerRadiusEnd=3).encode(color=altair.Color("run:N", scale=colours, legend=legend))
    numbers = base.mark_text(align="left", dx=4, color=PALETTE["grey"])
    return bars + numbers.encode(text=altair.Text("value:Q", format=format))


def _questions(runs: Mapping[str, Outcomes], stages: list[str]) -> None:
    wanted = st.pills("Questions", ["all", "failed", *["differing"] * (len(runs) > 1), *stages], default="all")
    rows = []
    for pair in zip(*(own.items() for own in runs.values()), strict=True):
        ids, outcomes = zip(*pair, strict=True)
        first, marks = outcomes[0], {"all", None, *(outcome.stage for outcome in outcomes)}
        marks |= {"failed"} if any(outcome.stage != "answered" for outcome in outcomes) else set()
        marks |= {"differing"} if first.answers != outcomes[-1].answers else set()
        if wanted in marks:
            link = "./?" + "&".join(f"{name}={n}" for name, n in zip(("outcome", "against"), ids, strict=False))
            row = {
                "Debug": link,
                "Question": first.question,
                "Type": first.kind or "",
                "Expected": ", ".join(first.expected),
            }
            for run, outcome in zip(runs, outcomes, strict=True):
                row |= {f"{run}: answer": ", ".join(outcome.answers), f"{run}: outcome": outcome.stage}
            rows.append({name: _as_text(cell) for name, cell in row.items()})
    st.dataframe(rows, hide_index=True, column_config={"Debug": st.column_config.LinkColumn("", display_text="Open")})


def _as_text(cell: str) -> str:
    """The table can be downloaded for a spreadsheet, which would take these for formulas."""
    return "\u2060" * cell.startswith(("=", "+", "-", "@", "\t", "\r")) + cell
