"""A claim's verdict, or the answer to a yes-or-no question."""

from msgspec.structs import replace

from ...annotations import Answer, Trace
from ...annotations.labels import COMPARATIVE, NEGATION, SUPERLATIVE
from ...annotations.question import VERDICTS
from ..runtime.model import Model
from ..term_frequency import stems
from .chain import with_chain, with_reading
from .joining import evidence_keeps_the_names_apart
from .reader import JUDGEMENTS
from .screening import Screened


def judged(trace: Trace, screened: Screened | None, model: Model) -> Trace:
    judgement, score = "none", 1.0
    trace, chain = with_chain(trace, screened, model, lambda _: True) if screened else (trace, [])
    if chain:
        if words := _uncomputed_comparison(trace):
            return replace(trace, no_answer=f"“{words}” cannot be checked against facts. Ask which one it is.")
        trace, reading = with_reading(trace, chain, model)
        judgement = max(JUDGEMENTS, key=reading.probabilities.__getitem__)
        score = reading.probabilities[judgement]
        if judgement != "none" and evidence_keeps_the_names_apart(trace):
            is_negated = any(NEGATION in token.features for token in trace.analysis.tokens)
            judgement, score = "yes" if is_negated else "no", round(1 - reading.probabilities["none"], 4)
    if trace.is_claim:
        return replace(trace, answer_type=judgement, answers=(Answer(VERDICTS[JUDGEMENTS.index(judgement)], score),))
    if judgement == "none":
        return replace(trace, no_answer="Nothing that was found settles it either way.")
    return replace(trace, answer_type=judgement, answers=(Answer(judgement, score),))


def _uncomputed_comparison(trace: Trace) -> str | None:
    """A reader would only guess which of two facts' numbers is the larger."""
    if not all(evidence.fact for evidence in trace.evidence):
        return None
    stated, analysis = stems(" ".join(evidence.text for evidence in trace.evidence)), trace.analysis
    graded = (
        w for w, t in zip(analysis.words, analysis.tokens, strict=True) if {COMPARATIVE, SUPERLATIVE} & {*t.features}
    )
    return next((word for word in graded if not stems(word) & stated), None)
