"""The views of a trace."""

from ...annotations import Trace
from ..subgraph import subgraph
from .mount import mount, pyvis_url

_STYLES = ("trace/trace.css",)


def answer_view(trace: Trace, before: Trace | None = None) -> None:
    """The answer and its evidence chain. `before` is the run that this one replays."""
    previous = [answer.text for answer in before.answers] if before else None
    mount("trace/answer.js", {"trace": trace, "previous": previous}, key="answer", styles=_STYLES)


def expansion_view(trace: Trace) -> None:
    """The subgraph, the queues and the candidates, step by step."""
    data = {"trace": trace, "graph": subgraph(trace), "visUrl": pyvis_url("vis-9.1.2/vis-network.min.js")}
    mount("trace/expansion.js", data, key="expansion", styles=_STYLES)
