"""From the pool to the chain, and from the chain alone to the answer."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from ...annotations import Answer, Evidence, Sentence, Trace
from ...annotations.trace import AnswerType, Proposal
from ..pool_features import PoolItem
from ..pool_layout import worded
from ..runtime.model import Model
from .chain import with_chain, with_reading
from .checking import asks_for_something, asks_whether
from .comparing import earlier_or_later
from .computed import LEAST_SCORE, ignored_condition
from .extraction import Extractor
from .paths import Path
from .pool import path_items, rivals
from .reader import JUDGEMENTS, Reading, read
from .relevance import accounts_for_the_question, speaks_of_the_question
from .screening import Screened

# QFE picks among the whole paths that are this sure, and this close to the best. With none, it picks freely.
SURE, CLOSE = 0.05, 0.8
TOO_LITTLE = "The closest evidence covers too little of the question."


def answered_by_a_path(trace: Trace, model: Model, paths: Mapping[str, Path], least: float) -> Trace | None:
    """None unless a path scores `least`. `paths` are the visited ones, by id."""
    contenders = rivals(trace.proposals)
    sure = [one for one in contenders if one.path and one.score >= max(least, CLOSE * contenders[0].score)]
    if not sure:
        return None
    pool = path_items(contenders)
    whole = [{index for index, item in enumerate(pool) if item.evidence in proposal.path} for proposal in sure]
    extractor = Extractor(model, worded(trace.analysis, pool))
    chain = extractor.extract(lambda picks: set(picks) in whole, set().union(*whole))
    best = sure[whole.index(set(chain.picked)) if chain else 0]
    walk = [[item.evidence for item in pool].index(evidence) for evidence in best.path]
    if not chain or list(chain.picked) != walk:  # a path reads best from its start
        chain = extractor.extract(lambda _: True, walk, walk)
    assert chain
    return _with_entities(replace(trace, pool=tuple(item.evidence for item in pool), picks=chain.picks), best, paths)


def needs_no_reading(found: Trace) -> bool:
    """What is extracted from text is often wrong, so a path through it must account for nearly all the question."""
    return (
        bool(found.answers) and found.answers[0].score >= SURE and accounts_for_the_question(found, found.proposals[0])
    )


def answered_by_reading(trace: Trace, screened: Screened, model: Model, paths: Mapping[str, Path]) -> Trace:
    contenders = rivals(trace.proposals)

    def held(chain: Sequence[PoolItem]) -> list[Proposal]:
        cited = {item.evidence for item in chain}
        return [proposal for proposal in contenders if proposal.path and cited.issuperset(proposal.path)]

    def has_no_loose_facts(chain: Sequence[PoolItem]) -> bool:
        """A fact is in the pool as part of a path, and proves nothing without the rest of it."""
        on_whole_paths: set[Evidence] = {evidence for proposal in held(chain) for evidence in proposal.path}
        allowed = on_whole_paths.union(trace.inputs.evidence_to("pin"))
        return all(item.evidence in allowed for item in chain if item.evidence.fact)

    trace, chain = with_chain(trace, screened, model, has_no_loose_facts)
    if not chain:
        return replace(trace, no_answer="No chain of the facts and sentences found leads to an answer.")
    has_text = any(item.evidence.sentence for item in chain)
    best = next((proposal for proposal in held(chain) if proposal.score >= LEAST_SCORE), None)
    if best and (not has_text or accounts_for_the_question(trace, best)):
        own = read(model, trace.analysis, chain)
        if (
            not has_text
            or own.probabilities["entity"] * best.score / contenders[0].score >= _best_of(own, trace.analysis)[2]
        ):
            return _with_entities(replace(trace, type_probabilities=own.probabilities, reader="own"), best, paths)
    may_decline = not trace.question.context
    if not trace.inputs.evidence_to("pin") and (
        not has_text or (may_decline and not speaks_of_the_question(trace, model))
    ):
        return replace(trace, no_answer=TOO_LITTLE)
    if chosen := earlier_or_later(trace.analysis, chain):
        score = np.mean([pick.probabilities[pick.evidence] for pick in trace.picks if pick.evidence is not None])
        return replace(trace, answer_type="choice", answers=(Answer(chosen, round(float(score), 4)),))
    trace, reading = with_reading(trace, chain, model)
    answer_type, text, score = _best_of(reading, trace.analysis)
    # Where yes and no cannot be the answer, a reader that leans to them has found none.
    unfit = JUDGEMENTS[2:] if answer_type in JUDGEMENTS else JUDGEMENTS
    if may_decline and sum(reading.probabilities[kind] for kind in unfit) > 0.5:
        return replace(trace, no_answer="The closest evidence does not hold the answer.")
    return replace(trace, answer_type=answer_type, answers=(Answer(text, round(score, 4)),))


def _best_of(reading: Reading, question: Sentence) -> tuple[AnswerType, str, float]:
    """By the probability of the type and of its best answer together."""
    chances, span, choice = reading.probabilities, reading.span, reading.choice
    as_span, as_choice = chances["span"] * span.score, chances["choice"] * choice.score
    if span.text.casefold() == choice.text.casefold():
        as_span, as_choice = (as_span + as_choice, 0.0) if as_span > as_choice else (0.0, as_span + as_choice)
    options: list[tuple[AnswerType, str, float]] = [("span", span.text, as_span), ("choice", choice.text, as_choice)]
    leans_to_judge = chances["yes"] + chances["no"] > chances["span"] + chances["choice"]
    if asks_whether(question) or (leans_to_judge and not asks_for_something(question)):
        options = [("yes", "yes", chances["yes"]), ("no", "no", chances["no"])]
    return max(options, key=lambda option: option[2])


def _with_entities(trace: Trace, best: Proposal, paths: Mapping[str, Path]) -> Trace:
    """The best entity, and all that the same paths reach."""
    if reason := ignored_condition(trace, paths[best.nodes[0]]):
        return replace(trace, no_answer=reason)
    alike = (proposal for proposal in trace.proposals if set(proposal.nodes).issuperset(best.nodes))
    return replace(trace, answer_type="entity", answers=tuple(Answer(p.entity, p.score, p.entity) for p in alike))
