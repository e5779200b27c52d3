"""Operators at work: which of them a group of entities allows, and which entities each one keeps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...annotations import Evidence, Hop
from ...annotations.knowledge import Operator
from ..operators import BOUNDS, COMPARISONS, EXTREMES, Tails
from ..relation_names import reversed_hop
from ..values import Value, compared, could_be_a_year, read_date, read_value
from .conditions import Condition
from .retrieval import Edge, Retriever

SAMPLED_FACTS = 8
MAX_INPUTS = 200_000  # facts that one operator reads
# What `compared` must give for a value to pass.
PASSING: dict[Operator, tuple[int, ...]] = {
    "above": (1,), "after": (1,), "below": (-1,), "before": (-1,), "at least": (0, 1), "at most": (-1, 0),
    "equal": (0,),
}  # fmt: skip


class Outcome(NamedTuple):
    edges: list[Edge]  # from each entity that is kept to itself; for a count, to the number
    inputs: list[Evidence]  # every fact that was weighed
    values: dict[str, str]  # what each entity was found to have


class Group:
    """Entities that a path has reached, with the hops that leave them."""

    def __init__(self, members: Sequence[str], hops: Sequence[Hop], retriever: Retriever) -> None:
        self.members, self.hops, self.retriever = members, hops, retriever

    def offers(self, condition: Condition) -> Iterator[Hop]:
        """The steps that could meet `condition`, without their operands."""
        if condition.kind == "count":
            if len(self.members) != 1 or read_value(self.members[0]) is None:  # a number is the count already
                yield Hop("", operator="count")
        elif condition.kind == "absence":
            yield from (Hop(hop.relation, hop.inverse, "without") for hop in self.hops)
        elif condition.kind in ("intersection", "exclusion"):
            towards = {reversed_hop(hop) for hop in self.retriever.hops_from(condition.operands)}
            operator = "with" if condition.kind == "intersection" else "without"
            steps = (Hop(hop.relation, hop.inverse, operator) for hop in self.hops if hop in towards)
            yield from (step for step in steps if not condition.is_doubtful or self._narrows(step, condition))
            if condition.kind == "exclusion" and set(condition.operands) & set(self.members):
                yield Hop("", operator="except")
        else:
            steps = self._measures(condition)
            yield from (step for step in steps if step.operator in (condition.allowed or [step.operator]))

    def outcome(self, step: Hop, condition: Condition) -> Outcome:
        if step.operator == "count":
            count = str(len(self.members))
            return Outcome([Edge(member, count, Evidence()) for member in self.members], [], {})
        if step.operator == "except":
            return Outcome([Edge(m, m, Evidence()) for m in self.members if m not in condition.operands], [], {})
        hop = Hop(step.relation, step.inverse)
        edges = self.retriever.follow(self.members, hop, MAX_INPUTS)
        if step.operator in ("with", "without"):
            return self._linked(edges, condition.operands, wanted=step.operator == "with")

        by_count = "entities" in self._tails[hop]
        measured = _measured(self.members, edges, by_count)
        if condition.kind == "extreme":
            pick = max if step.operator in (operators[0] for operators in EXTREMES.values()) else min
            best = pick((value for value, _ in measured), default=())
            kept = [edge for value, edge in measured if compared(value, best) == 0]
        elif condition.kind == "comparison":
            rival = self.retriever.follow(condition.operands, hop, MAX_INPUTS)
            limits = _measured(condition.operands, rival, by_count)[:1]
            kept = [
                e for value, e in measured for limit, _ in limits if compared(value, limit) in PASSING[step.operator]
            ]
            edges, measured = edges + rival, measured + limits
        else:
            low, high = (read_value(condition.operands[place]) or () for place in (0, -1))
            tests = [(low, PASSING[step.operator])] if step.operator != "between" else [(low, (0, 1)), (high, (-1, 0))]
            kept = [edge for value, edge in measured if all(compared(value, end) in passing for end, passing in tests)]
        values = {edge.source: edge.target for _, edge in measured} | {edge.source: edge.target for edge in kept}
        staying = {edge.source: edge._replace(target=edge.source) for edge in kept}
        return Outcome(list(staying.values()), [edge.evidence for edge in edges], values)

    def _narrows(self, step: Hop, condition: Condition) -> bool:
        return 0 < len(self.outcome(step, condition).edges) < len(self.members)

    def _linked(self, edges: list[Edge], others: Sequence[str], wanted: bool) -> Outcome:
        """With no `others`, any link counts."""
        links = {edge.source: edge for edge in edges if not others or edge.target in others}
        kept = [m for m in self.members if (m in links) == wanted and (wanted or m not in others)]
        staying = [Edge(member, member, links[member].evidence if wanted else Evidence()) for member in kept]
        values = {member: edge.target for member, edge in links.items()}
        return Outcome(staying, [edge.evidence for edge in links.values()], values)

    def _measures(self, condition: Condition) -> Iterator[Hop]:
        rivals = self.retriever.hops_from(condition.operands) if condition.kind == "comparison" else self.hops
        for hop in self.hops:
            for tails in self._tails[hop] if hop in rivals else ():
                if condition.kind != "bound":
                    operators = (EXTREMES if condition.kind == "extreme" else COMPARISONS)[tails]
                elif tails not in _kinds(condition.operands) and not (tails == "entities" and condition.is_strict):
                    operators = ()
                else:
                    operators = ("between",) if len(condition.operands) > 1 else BOUNDS[tails]
                yield from (Hop(hop.relation, hop.inverse, operator) for operator in operators)

    @cached_property
    def _tails(self) -> dict[Hop, tuple[Tails, ...]]:
        """Judged from a few facts of each relation."""
        return {
            hop: _kinds([edge.target for edge in self.retriever.follow(self.members, hop, SAMPLED_FACTS)])
            if not hop.inverse
            else ("entities",)
            for hop in self.hops
        }


def _kinds(texts: Sequence[str]) -> tuple[Tails, ...]:
    """Years are both numbers and dates. A stray "unknown" among numbers is passed over."""
    values = [value for text in texts if (value := read_value(text))]
    if 2 * len(values) <= len(texts):
        return ("entities",)
    if any(map(read_date, texts)):
        return ("dates",)
    return ("numbers", "dates") if all(map(could_be_a_year, values)) else ("numbers",)


def _measured(members: Sequence[str], edges: Sequence[Edge], by_count: bool) -> list[tuple[Value, Edge]]:
    """Each value, with an edge from its entity to its text."""
    if not by_count:
        return [(value, edge) for edge in edges if (value := read_value(edge.target))]
    reached = defaultdict(set)
    for edge in edges:
        reached[edge.source].add(edge.target)
    return [((len(reached[m]),), Edge(m, str(len(reached[m])), Evidence())) for m in members]
