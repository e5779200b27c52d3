"""A run's steps, and a diagnosis, as lines for the terminal."""

from collections import Counter
from collections.abc import Iterator

from ..annotations import Evidence, Trace
from ..annotations.diagnosis import Diagnosis
from ..annotations.trace import Candidate, Pick, Step
from .terminal import reached

RIVALS_SHOWN = 3


def explanation_lines(trace: Trace) -> Iterator[str]:
    own = [entry for entry in trace.entries if entry.own]
    yield "To cover: " + ", ".join(f"{entry.label} ({entry.lane})" for entry in own if entry.lane)
    for number, step in enumerate(trace.steps):
        queued = Counter(entry.queue for entry in trace.entries if entry.step <= number)
        sizes = ", ".join(f"{queue} {queued[queue]}" for queue in ("object", "relation", "syntax"))
        yield from ("", f"Step {number}: coverage {step.coverage:g}; queues: {sizes}", *_step_lines(trace, step))
    if trace.proposals:
        yield from ("", "Ranked")
    for proposal in trace.proposals[: 1 + RIVALS_SHOWN]:
        yield f"  {proposal.score:4.0%}  {proposal.entity}"
    for number, pick in enumerate(trace.picks, 1):
        yield from ("", *_pick_lines(trace, number, pick))
    if trace.left_out:
        yield from ("", "Left out when the chain was weighed alone", *(f"  {one.text}" for one in trace.left_out))


def diagnosis_lines(expected: str, diagnosis: Diagnosis) -> Iterator[str]:
    yield f"Why not {expected}? {diagnosis.stage.capitalize()}. {diagnosis.reason}"
    for evidence in diagnosis.way:
        yield f"  {evidence.text}" + "  (missing)" * (evidence == diagnosis.missing)
    if diagnosis.fork:
        yield f"To test it: {diagnosis.fork.purpose}."


def _step_lines(trace: Trace, step: Step) -> Iterator[str]:
    nodes = {node.id: node for node in step.nodes}
    yield from (f"  linked  {reached(node)}" for node in step.nodes if node.hop is None)
    shown = [one for rank, one in enumerate(step.candidates) if rank < RIVALS_SHOWN or one.verdict != "too little gain"]
    for candidate in shown:
        yield f"  {candidate.verdict}  {_candidate_text(trace, candidate)}"
        if candidate.id in nodes:
            yield f"    {reached(nodes[candidate.id])}"
            if values := nodes[candidate.id].values:
                yield f"    weighed {len(values):,}: " + ", ".join(f"{name} ({value})" for name, value in values[:5])
    if more := len(step.candidates) - len(shown):
        yield f"  and {more} more with too little gain"


def _candidate_text(trace: Trace, candidate: Candidate) -> str:
    gain, path = candidate.gain, ", ".join([candidate.start, *(hop.text for hop in candidate.path)])
    covered = ", ".join(trace.entries[entry].label for entry in gain.entries if trace.entries[entry].lane)
    parts = f" (objects {gain.objects:g}, relations {gain.relations:g}, syntax {gain.syntax:g}), covers {covered}"
    return f"{path}: match {candidate.probability:.0%}, gain {gain.total:g}" + parts * bool(gain.entries)


def _pick_lines(trace: Trace, number: int, pick: Pick) -> Iterator[str]:
    _, attended = max(zip(pick.attention, trace.analysis.words, strict=True))
    yield f"Pick {number}: attending most to “{attended}”"
    options: list[Evidence | None] = [*trace.pool, None]
    taken = len(trace.pool) if pick.evidence is None else pick.evidence
    rivals = sorted((n for n in range(len(options)) if n != taken), key=lambda n: -pick.probabilities[n])
    for place in [taken, *(n for n in rivals[:RIVALS_SHOWN] if pick.probabilities[n] >= 0.005)]:
        option = options[place]
        mark, text = "*" if place == taken else " ", option.text if option else "end of evidence"
        yield f"  {mark} {pick.probabilities[place]:4.0%}  {text}"
