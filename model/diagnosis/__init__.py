"""“Why not X?”: the stage of a run that lost an expected answer."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from ...annotations import Answer, HoplensError, Question, RunInputs, Trace
from ...annotations.diagnosis import Diagnosis
from ..answering.checking import asks_whether
from ..answering.corrected import Corrections, no_corrections
from ..answering.run import Run, run
from ..knowledge import Knowledge
from ..runtime.model import Model
from ..scoring import Gold, answer_words
from .in_expansion import lost_in_expansion, missing_fact
from .in_text import lost_in_text, sentences_giving
from .trials import suspicions
from .ways import likeliest_ways, possible_starts

MAX_EXPECTED = 5  # of a question's answers, those that are searched for
MAX_TRIALS = 8  # further runs


def why_not(
    trace: Trace, expected: Sequence[str], model: Model, knowledge: Knowledge, corrections: Corrections = no_corrections
) -> Diagnosis:
    """Any one of `expected` would do. `knowledge` is what the run was given."""
    expected = [answer.strip() for answer in expected if answer.strip()]
    if not expected:
        raise HoplensError("Name the answer that you expected.")
    if answer := _given(trace, expected):
        return Diagnosis("answered", f"“{answer.text}” is among the answers.")

    # All that there is to know, which the run's settings and overrides may have kept from it.
    settings = replace(trace.inputs.settings, sources="both", half_the_facts=False)
    kept = tuple(override for override in trace.inputs.overrides if override.action in ("assume", "relabel"))
    whole = Run(trace.question, RunInputs(settings, kept), model, knowledge, corrections)
    is_read_alone = bool(trace.question.context and not trace.question.facts)
    is_judged = trace.is_claim or asks_whether(trace.analysis)
    starts = [] if is_read_alone or is_judged else possible_starts(trace, whole)
    for suspicion in islice(suspicions(trace, starts), MAX_TRIALS):
        assert suspicion.fork
        inputs = RunInputs(suspicion.fork.settings, suspicion.fork.overrides)
        *_, tried = run(trace.question, inputs, model, knowledge, corrections)
        if _given(tried, expected):
            return replace(suspicion, way=tuple(tried.evidence[: 2 * settings.max_hops + 2]))

    expected = expected[:MAX_EXPECTED]
    if is_read_alone or is_judged:
        return lost_in_text(trace, expected, sentences_giving(trace, expected, whole))
    if expected[0].isdigit() and any(n.hop and n.hop.operator == "count" for s in trace.steps for n in s.nodes):
        return Diagnosis("filtered out", "Other entities were counted. Ask why not for one that should have been.")
    ways = likeliest_ways(trace, expected, starts, whole)
    if not ways.is_meant and (sentences := sentences_giving(trace, expected, whole)):
        return lost_in_text(trace, expected, sentences)
    if ways.real and not ways.lacks_a_fact:
        return lost_in_expansion(trace, ways.real, whole.knowledge)
    return missing_fact(trace, expected[0], ways)


def _given(trace: Trace, expected: Sequence[str]) -> Answer | None:
    gold, spellings = Gold(Question("", answers=tuple(expected))), list(filter(None, map(answer_words, expected)))
    return next((a for a in trace.answers if gold.matched_by(a.text, a.id) or answer_words(a.text) in spellings), None)
