"""From the pool to the chain, and from the chain alone to the answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...annotations import Answer, Evidence, Trace
from ...annotations.trace import AnswerType, Proposal
from ..pool_features import PoolItem
from ..runtime.model import Model
from .pool import rivals
from .reader import Reader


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
    if supported := held(chain.picked):
        options["entity"] = _with_its_like(supported[0], trace.proposals)
        likelihood["entity"] *= supported[0].score / contenders[0].score
    if span:
        options["span"] = (span,)
        likelihood["span"] *= span.score
        options |= {word: (Answer(word, probabilities[word]),) for word in ("yes", "no")}
    choice = max(options, key=likelihood.__getitem__)
    return replace(
        trace, picks=chain.picks, type_probabilities=probabilities, answer_type=choice, answers=options[choice]
    )


def _with_its_like(best: Proposal, proposals: Sequence[Proposal]) -> tuple[Answer, ...]:
    """The best entity, and all that the same paths reach."""
    alike = (proposal for proposal in proposals if set(proposal.nodes).issuperset(best.nodes))
    return tuple(Answer(proposal.entity, proposal.score, proposal.entity) for proposal in alike)
