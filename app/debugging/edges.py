"""A trace's nodes, as edges between entities."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...annotations import Evidence, Trace
from ...annotations.trace import Node


class Stated(NamedTuple):
    source: str
    target: str
    evidence: Evidence


def nodes_of(trace: Trace) -> dict[str, Node]:
    return {node.id: node for step in trace.steps for node in step.nodes}


def edges_of(node: Node, nodes: Mapping[str, Node]) -> Iterator[Stated]:
    """In walking order. A start has none, and nor has an operator, which only keeps or drops."""
    if node.parent and node.hop and not node.hop.operator:
        stated_by = node.stated_by or [0 if node.sentences else None] * len(node.edges)  # format 1 did not say
        for (first, second), place in zip(node.edges, stated_by, strict=True):
            source, target = nodes[node.parent].members[first], node.members[second]
            by = Evidence(node.hop.fact(source, target)) if place is None else Evidence(sentence=node.sentences[place])
            yield Stated(source, target, by)


def answer_path(trace: Trace) -> set[str]:
    """The ids of the nodes that lead to an answer that is an entity."""
    first = [answer.entity or answer.text for answer in trace.answers[:1] if trace.answer_type == "entity"]
    nodes, path = nodes_of(trace), set()
    for node_id in next((proposal.nodes for proposal in trace.proposals if proposal.entity in first), ()):
        while node_id:
            path.add(node_id)
            node_id = nodes[node_id].parent
    return path
