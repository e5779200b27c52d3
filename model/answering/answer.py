"""From the pool to the chain, and from the chain alone to the answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...annotations import Answer, Evidence, Trace, name_key
from ...annotations.trace import AnswerType, Proposal
from ..pool_features import PoolItem
from ..runtime.model import Model
from .operators import unmet_operator
from .pool import rivals
from .reader import Reader

LEAST_SCORE = 0.01  # under it, a path is only the least wrong of those that there are
STEM_LETTERS = 4


def answered(trace: Trace, pool: Sequence[PoolItem], model: Model) -> Trace:
    contenders = rivals(trace.proposals)

    def held(chain: Sequence[int]) -> list[Proposal]:
        cited = {pool[index].evidence for index in chain}
        return [proposal for proposal in contenders if cited.issuperset(proposal.path)]

    def has_no_loose_facts(chain: Sequence[int]) -> bool:
        """A fact is in the pool as part of a path, and proves nothing without the rest of it."""
        on_whole_paths: set[Evidence] = {evidence for proposal in held(chain) for evidence in proposal.path}
        return all(pool[index].evidence in on_whole_paths for index in chain if pool[index].evidence.fact)

    reader = Reader(model, trace.analysis, pool)
    trace = replace(trace, pool=tuple(item.evidence for item in pool))
    chain = reader.extract(has_no_loose_facts)
    if chain is None:
        return replace(trace, no_answer="No chain of the facts and sentences found leads to an answer.")

    probabilities, span = reader.read(chain.picked)
    options: dict[AnswerType, tuple[Answer, ...]] = {}
    likelihood = dict(probabilities)  # of the type and of its best answer together
    if supported := [proposal for proposal in held(chain.picked) if proposal.score >= LEAST_SCORE]:
        options["entity"] = _with_its_like(supported[0], trace.proposals)
        likelihood["entity"] *= supported[0].score / contenders[0].score
    trace = replace(trace, picks=chain.picks, type_probabilities=probabilities)
    if span and (trace.question.context or _speaks_of_the_question(trace)):
        options["span"] = (span,)
        likelihood["span"] *= span.score
        options |= {word: (Answer(word, probabilities[word]),) for word in ("yes", "no")}
    if not options:
        return replace(trace, no_answer="The closest evidence covers too little of the question.")
    choice = max(options, key=likelihood.__getitem__)
    if choice == "entity" and not trace.question.context:
        word = unmet_operator(trace.analysis, supported[0], len(options["entity"]))
        if word:
            return replace(trace, no_answer=f"“{word}” asks to compare or exclude entities, which Hoplens cannot do.")
    return replace(trace, answer_type=choice, answers=options[choice])


def _speaks_of_the_question(trace: Trace) -> bool:
    """Whether the chain names over half of the question's items. A reader finds some span in any text."""
    titles = [evidence.sentence.title for evidence in trace.evidence if evidence.sentence]
    stated = _stems(" ".join([*titles, *(evidence.text for evidence in trace.evidence)]))
    items = [entry.label for entry in trace.entries if entry.own and entry.lane not in (None, "question word")]
    return 2 * sum(bool(_stems(item) & stated) for item in items) > len(items)


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in name_key(text).split()}


def _with_its_like(best: Proposal, proposals: Sequence[Proposal]) -> tuple[Answer, ...]:
    """The best entity, and all that the same paths reach."""
    alike = (proposal for proposal in proposals if set(proposal.nodes).issuperset(best.nodes))
    return tuple(Answer(proposal.entity, proposal.score, proposal.entity) for proposal in alike)
