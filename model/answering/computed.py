"""Answers that operators compute. Their evidence is their inputs."""

from collections.abc import Mapping

from msgspec.structs import replace

from ...annotations import Answer, Evidence, Trace
from .paths import Path
from .retrieval import MAX_FACTS

LEAST_SCORE = 0.01  # under it, a path is only the least wrong of those that there are


def answered_by_operators(trace: Trace, paths: Mapping[str, Path]) -> Trace | None:
    """None unless the best path has an operator. No chain of a few picks could prove a count or a largest."""
    best = max(paths.values(), key=lambda path: path.ending, default=None)
    if best and best.members and trace.proposals:
        best = paths[trace.proposals[0].nodes[0]]
    if not best or best.ending < LEAST_SCORE or not any(step.condition for step in best.lineage()):
        return None
    if reason := ignored_condition(trace, best):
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


def ignored_condition(trace: Trace, path: Path) -> str | None:
    """Why the path's entities would be a wrong answer, if the question sets a condition that it has not met."""
    for condition in path.unmet:
        is_moot = len(path.members) == 1 and condition.kind in ("extreme", "count") and condition not in path.avoidable
        if condition.is_strict and not is_moot:
            words = trace.analysis.text_of(condition.tokens)
            if path.truncated:
                return f"“{words}” cannot be applied, as one step reaches more than {MAX_FACTS:,} facts. Narrow it."
            return f"No fact was found by which to apply “{words}” to what the rest of the question reaches."
    return None
