"""A trace's subgraph as a pyvis network. A node's place depends only on earlier steps, so it never moves."""

from collections import defaultdict
from typing import Any

from ..annotations import Trace
from ..annotations.trace import Node

MAX_SINGLE_NODES = 6  # a larger group is drawn as one node
MAX_LABEL = 40
MAX_SAMPLE = 14  # of a group's first member, so that its node has two lines
COLUMN_WIDTH, ROW_HEIGHT = 250, 70


def subgraph(trace: Trace) -> dict[str, Any]:
    """vis-network's nodes and edges, each with the `step` that brought it and the trace's `node` that it draws."""
    drawing = _Drawing(trace)
    for number, step in enumerate(trace.steps):
        for node in step.nodes:
            drawing.add(node, number)
    return {"nodes": drawing.network.nodes, "edges": drawing.network.edges}


class _Drawing:
    def __init__(self, trace: Trace) -> None:
        from pyvis.network import Network  # it imports IPython, which a page need not wait for until it draws

        self.network = Network(directed=True)  # an undirected one drops parallel edges
        answers = [a.entity or a.text for a in trace.answers if trace.answer_type == "entity"]
        best = next((proposal for proposal in trace.proposals if proposal.entity in answers[:1]), None)
        self._answers = set(answers)
        self._answer_ends, self._is_computed = best.nodes if best else (), bool(trace.operator_inputs)
        parents = {node.id: node.parent for step in trace.steps for node in step.nodes}
        self._answer_path: set[str] = set()
        for node_id in self._answer_ends:
            while node_id:
                self._answer_path.add(node_id)
                node_id = parents[node_id]
        self._drawn_as: dict[str, list[str]] = {}
        self._depth: dict[str | None, int] = {None: -1}
        self._rows: dict[int, int] = defaultdict(int)
        self._between: dict[frozenset[str], dict[tuple[str, str], dict[str, Any]]] = defaultdict(dict)

    def add(self, node: Node, step: int) -> None:
        self._depth[node.id] = self._depth[node.parent] + 1
        operator = node.hop if node.hop and node.hop.operator else None
        if operator or len(node.members) > MAX_SINGLE_NODES:
            key, is_answer = f"group {node.id}", bool(self._answers & set(node.members))
            if operator:  # it keeps some of what is drawn already, so only its own path marks it as the answer
                label = f"[{_shortened(operator.text)}]\n{_outcome(node)}"  # on its many edges it would overlap
                self._add_node(key, label, "operator", node, step, is_answer and node.id in self._answer_ends)
            else:
                self._add_node(key, _sample(node), "group", node, step, is_answer and not self._is_computed)
            self._drawn_as[node.id] = [key] * len(node.members)
        else:
            self._drawn_as[node.id] = [f"entity {member}" for member in node.members]
            for key, member in zip(self._drawn_as[node.id], node.members, strict=True):
                kind = "entity" if node.parent else "start"
                self._add_node(
                    key,
                    _shortened(member),
                    kind,
                    node,
                    step,
                    member in self._answers and (node.id in self._answer_ends or not self._is_computed),
                )
        if node.parent and operator:
            for source in dict.fromkeys(self._drawn_as[node.parent] or [f"group {node.parent}"]):
                self._add_edge(source, f"group {node.id}", "", node, step)
        elif node.parent and node.hop:
            for source, target in node.edges:
                ends = self._drawn_as[node.parent][source], self._drawn_as[node.id][target]
                head, tail = ends[::-1] if node.hop.inverse else ends
                self._add_edge(head, tail, node.hop.relation, node, step)

    def _add_node(self, key: str, label: str, kind: str, node: Node, step: int, is_answer: bool) -> None:
        if key not in self.network.node_map:
            depth = self._depth[node.id]
            row = self._rows[depth]
            self._rows[depth] += 1
            y = (row + 1) // 2 * (1 if row % 2 else -1) * ROW_HEIGHT  # outwards from the middle
            place: dict[str, Any] = {"x": depth * COLUMN_WIDTH, "y": y}
            self.network.add_node(key, label, "box", kind=kind, step=step, node=node.id, answer=is_answer, **place)

    def _add_edge(self, head: str, tail: str, relation: str, node: Node, step: int) -> None:
        parallel = self._between[frozenset((head, tail))]
        if (head, relation) not in parallel:
            # Each further edge between two nodes bends more, to alternate sides whichever way it points.
            count = len(parallel)
            curve = {"type": "curvedCW" if (count % 2 == 0) == (head < tail) else "curvedCCW"}
            smooth = curve | {"enabled": count > 0, "roundness": 0.3 * ((count + 1) // 2)}
            self.network.add_edge(
                head, tail, id=len(self.network.edges), label=_shortened(relation), smooth=smooth,
                dashes=bool(node.sentences), step=step, node=node.id, answer=False,
            )  # fmt: skip
            parallel[head, relation] = self.network.edges[-1]
        parallel[head, relation]["answer"] |= node.id in self._answer_path


def _sample(node: Node) -> str:
    return f"{len(node.members):,}{'+' * node.truncated} entities:\n{node.members[0][:MAX_SAMPLE]}…"


def _outcome(node: Node) -> str:
    return _sample(node) if len(node.members) > 2 else _shortened(", ".join(node.members)) or "none"


def _shortened(label: str) -> str:
    return label if len(label) <= MAX_LABEL else label[: MAX_LABEL - 1] + "…"
