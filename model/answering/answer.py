"""From the pool to the chain, and from the chain alone to the answer."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ...annotations import Answer, Evidence, Trace
from ...annotations.trace import AnswerType, Proposal
from ..pool_features import PoolItem
from ..runtime.model import Model
from ..term_frequency import stems
from .paths import Path
from .pool import rivals
from .reader import Reader
from .retrieval import MAX_FACTS

LEAST_SCORE = 0.01  # under it, a path is only the least wrong of those that there are
# QFE picks among the whole paths that are this sure, and this close to the best. With none, it picks freely.
SURE, CLOSE = 0.05, 0.8


def answered(trace: Trace, pool: Sequence[PoolItem], model: Model, paths: Mapping[str, Path]) -> Trace:
    """`paths` are the visited ones, by id."""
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
    whole_paths = [
        {index for index, item in enumerate(pool) if item.evidence in proposal.path}
        for proposal in contenders
        if proposal.path and not trace.question.context and proposal.score >= max(SURE, CLOSE * contenders[0].score)
    ]
    if whole_paths:
        chain = reader.extract(lambda picks: set(picks) in whole_paths, set().union(*whole_paths))
        chain = chain or reader.extract(lambda picks: set(picks) == whole_paths[0], whole_paths[0])
    else:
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
    if span and not whole_paths and (trace.question.context or _speaks_of_the_question(trace)):
        options["span"] = (span,)
        likelihood["span"] *= span.score
        options |= {word: (Answer(word, probabilities[word]),) for word in ("yes", "no")}
    if not trace.question.context:
        options = {kind: said for kind, said in options.items() if said[0].score >= LEAST_SCORE}
    if not options:
        return replace(trace, no_answer="The closest evidence covers too little of the question.")
    choice = max(options, key=likelihood.__getitem__)
    if choice == "entity" and (reason := _ignored_condition(trace, paths[supported[0].nodes[0]])):
        return replace(trace, no_answer=reason)
    return replace(trace, answer_type=choice, answers=options[choice])


def answered_by_operators(trace: Trace, paths: Mapping[str, Path]) -> Trace | None:
    """None unless the best path has an operator. No chain of a few picks could prove a count or a largest."""
    best = max(paths.values(), key=lambda path: path.ending, default=None)
    if best and best.members and trace.proposals:
        best = paths[trace.proposals[0].nodes[0]]
    if not best or best.ending < LEAST_SCORE or not any(step.condition for step in best.lineage()):
        return None
    if reason := _ignored_condition(trace, best):
        return replace(trace, no_answer=reason)
    trace = replace(trace, operator_inputs=_weighed(best))
    if not best.members:
        emptied = next(step for step in best.lineage() if not step.members)
        count = len(emptied.parent.members) if emptied.parent else 0
        return replace(trace, no_answer=f"Of the {count:,} found, none passes the step “{emptied.hops[-1].text}”.")
    scores = {proposal.entity: proposal.score for proposal in trace.proposals}
    is_count = best.hops[-1].operator == "count"
    answers = [Answer(member, scores[member], None if is_count else member) for member in best.members]
    return replace(trace, answer_type="entity", answers=tuple(sorted(answers, key=lambda answer: -answer.score)))


def _weighed(path: Path) -> tuple[Evidence, ...]:
    """The way to the first answer, and then every other fact of the path's steps."""
    steps, target, way = list(path.lineage())[1:], next(iter(path.members), None), []
    for step in reversed(steps):
        if edge := next((edge for edge in step.edges if edge.target == target), None):
            target, way = edge.source, [edge.evidence, *way]
    rest = (evidence for step in steps for evidence in (*(edge.evidence for edge in step.edges), *step.inputs))
    return tuple(evidence for evidence in dict.fromkeys((*way, *rest)) if evidence.text)


def _ignored_condition(trace: Trace, path: Path) -> str | None:
    """Why the path's entities would be a wrong answer, if the question sets a condition that it has not met."""
    for condition in path.unmet:
        is_moot = len(path.members) == 1 and condition.kind in ("extreme", "count") and condition not in path.avoidable
        if condition.is_strict and not is_moot:
            words = trace.analysis.text_of(condition.tokens)
            if path.truncated:
                return f"“{words}” cannot be applied, as one step reaches more than {MAX_FACTS:,} facts. Narrow it."
            return f"No fact was found by which to apply “{words}” to what the rest of the question reaches."
    return None


def _speaks_of_the_question(trace: Trace) -> bool:
    """Whether the chain names over half of the question's items. A reader finds some span in any text."""
    titles = [evidence.sentence.title for evidence in trace.evidence if evidence.sentence]
    stated = stems(" ".join([*titles, *(evidence.text for evidence in trace.evidence)]))
    items = [entry.label for entry in trace.entries if entry.own and entry.lane not in (None, "question word")]
    return 2 * sum(bool(stems(item) & stated) for item in items) > len(items)


def _with_its_like(best: Proposal, proposals: Sequence[Proposal]) -> tuple[Answer, ...]:
    """The best entity, and all that the same paths reach."""
    alike = (proposal for proposal in proposals if set(proposal.nodes).issuperset(best.nodes))
    return tuple(Answer(proposal.entity, proposal.score, proposal.entity) for proposal in alike)
