"""Results as plain text. Nothing is markup, and a control character is shown, not obeyed."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from ..annotations import Trace
from ..annotations.agreement import Agreement
from ..annotations.trace import Node
from ..annotations.training import Score

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MEMBERS_SHOWN = 4
_EVIDENCE_SHOWN = 10
HEADINGS = {
    "p_at_1": "P@1", "answer_set_f1": "Set F1", "answer_recall": "Recall", "subgraph_entities": "Entities",
    "answer_f1": "Answer F1", "support_f1": "Support F1", "joint_f1": "Joint F1",
    "label_accuracy": "Verdicts", "evidence_f1": "Evidence F1",
}  # fmt: skip


def show(line: str) -> None:
    print(_printable(line))


def tell(*lines: str) -> None:
    """For whatever is not the result."""
    for line in lines:
        print(_printable(line), file=sys.stderr)


def show_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")  # UTF-8, whatever the terminal's encoding


def loss_lines(what: str, losses: Counter[str]) -> Iterator[str]:
    if found := +losses:
        yield f"{what}: " + "; ".join(f"{thing} ({count:,})" for thing, count in found.items()) + "."


def so_many(count: int, kind: str) -> str:
    """`kind` is a plural, such as "facts"."""
    return f"{count:,} {kind.removesuffix('s') if count == 1 else kind}"


def counted(counts: Counter[str]) -> str:
    return ", ".join(so_many(count, kind) for kind, count in sorted(counts.items())) or "nothing"


def score_lines(scores: Mapping[str, float]) -> Iterator[str]:
    width = max(map(len, scores))
    return (f"{name:<{width}}  {round(value, 3)}" for name, value in scores.items())


def table_lines(title: str, table: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    """Without the scores by question type, which would make it too wide."""
    columns = [name for name in HEADINGS if any(name in row for row in table.values())]
    width = max(map(len, (title, *table)))
    yield f"{title:<{width}}" + "".join(f"{HEADINGS[name]:>12}" for name in columns)
    for label, row in table.items():
        yield f"{label:<{width}}" + "".join(f"{row[name]:>12,.1f}" for name in columns)


def score_change_lines(scores: Sequence[Score]) -> Iterator[str]:
    return (f"{one.name} ({one.items:,}): {one.before} before, {one.after} after" for one in scores)


def agreement_lines(by_layer: Mapping[str, Agreement]) -> Iterator[str]:
    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    for layer, found in by_layer.items():
        yield f"{layer}: alpha {figure(found.alpha)}"
        for pair in found.pairs:
            heads = "" if pair.attachment is None else f", same head {figure(pair.attachment)}"
            figures = f"{pair.sentences:,} sentences, kappa {figure(pair.kappa)}, F1 {figure(pair.f1)}{heads}"
            yield f"  {' and '.join(pair.annotators) or 'all pairs'}: {figures}"


def trace_lines(trace: Trace) -> Iterator[str]:
    for answer in trace.answers:
        yield f"{answer.text}  ({answer.score:.2f})"
    if not trace.answers:
        yield f"No answer. {trace.no_answer or ''}".rstrip()
    if trace.evidence:
        yield from ("", "Evidence")
    for number, evidence in enumerate(trace.evidence[:_EVIDENCE_SHOWN], 1):
        cited = evidence.sentence
        yield f"  {number}. {evidence.text}" + (f"  [{cited.title}, sentence {cited.position}]" if cited else "")
    if (more := len(trace.evidence) - _EVIDENCE_SHOWN) > 0:
        yield f"  and {more:,} more, which --json lists"
    if any(step.nodes for step in trace.steps):
        yield from ("", "Steps")
    for number, step in enumerate(trace.steps):
        gains = {candidate.id: candidate.gain.total for candidate in step.candidates}
        for node in step.nodes:
            yield f"  {number}. {reached(node)}" + (f"  (gain {gains[node.id]:.2f})" if node.id in gains else "")
    if trace.stop_reason:
        yield f"Stopped: {trace.stop_reason}."
    if trace.passages:
        sentences = sum(passage.sentences for passage in trace.passages)
        yield f"Read {sentences:,} sentences of {len(trace.passages):,} documents."


def reached(node: Node) -> str:
    more = len(node.members) - _MEMBERS_SHOWN
    members = ", ".join(node.members[:_MEMBERS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
    if node.hop is None:
        return members
    if node.hop.operator:
        return f"[{node.hop.text}] {members or 'none'}"
    return f"<-{node.hop.relation}- {members}" if node.hop.inverse else f"-{node.hop.relation}-> {members}"


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], text)
