"""A trace's subgraph as a pyvis network. A node's place depends only on earlier steps, so it never moves.

Steps count on through the picks of the evidence chain. Entities stand in the even columns, and the facts and
sentences that join them in the odd ones.
"""

from collections import defaultdict
from itertools import count
from typing import Any

from ...annotations import Evidence, Trace
from ...annotations.trace import Candidate, Node
from .edges import Stated, answer_path, edges_of, nodes_of

MAX_SINGLE_NODES = 6  # a larger group is drawn as one node
MAX_LABEL, MAX_SAMPLE = 36, 14  # characters
MAX_FRONTIER = 3  # candidates that are drawn although the step passed them over
MAX_SOURCES = 50  # facts or sentences that one node lists
COLUMN_WIDTH, ROW_HEIGHT = 165, 62
QUESTION = "question"


def subgraph(trace: Trace) -> dict[str, Any]:
    """vis-network's nodes and edges, each with the `step` that brought it. A frontier's last for that step alone."""
    drawing = _Drawing(trace)
    for number, step in enumerate(trace.steps):
        for node in step.nodes:
            drawing.add(node, number)
        passed_over = [one for one in step.candidates if one.verdict not in ("chosen", "forced")]
        drawing.add_frontier(passed_over[:MAX_FRONTIER], number)
    drawing.add_chain()
    return {"nodes": drawing.network.nodes, "edges": drawing.network.edges}


class _Drawing:
    def __init__(self, trace: Trace) -> None:
        from pyvis.network import Network  # it imports IPython, which a page need not wait for until it draws

        self.network = Network(directed=True)  # an undirected one drops parallel edges
        self._trace, self._nodes, self._answer_path = trace, nodes_of(trace), answer_path(trace)
        self._answer_ends = self._answer_path - {self._nodes[one].parent for one in self._answer_path}
        self._answers = {answer.entity or answer.text for answer in trace.answers}
        self._drawn_as: dict[str, dict[str, str]] = {}  # for each of the trace's nodes, by member
        self._anchor: dict[str, str] = {}  # where each of the trace's nodes is first drawn
        self._places: dict[str, tuple[int, int]] = {}
        self._taken: set[tuple[int, int]] = set()
        self._joined: dict[tuple[str, str], dict[str, Any]] = {}
        self._stating: dict[Evidence, str] = {}
        self._add_node(QUESTION, "Question", QUESTION, 0, (-1, 0))

    def add(self, node: Node, step: int) -> None:
        is_on_path = node.id in self._answer_path
        column, row = self._places[self._anchor[node.parent]] if node.parent else (-2, 0)
        self._add_members(node, step, (column + 2, row))
        if node.parent is None:
            for key in dict.fromkeys(self._drawn_as[node.id].values()):
                self._join(QUESTION, key, step, is_on_path)
        elif node.hop and node.hop.operator:
            for key in dict.fromkeys(self._drawn_as[node.parent].values()) or [self._anchor[node.parent]]:
                self._join(key, self._anchor[node.id], step, is_on_path)
        else:
            bundles: dict[tuple[str, Any], list[Stated]] = defaultdict(list)
            for edge in edges_of(node, self._nodes):
                source = self._drawn_as[node.parent][edge.source]
                is_grouped = len(node.members) > MAX_SINGLE_NODES or source.startswith("group")
                bundles[source, bool(edge.evidence.sentence) if is_grouped else edge.evidence.sentence].append(edge)
            for (source, _), edges in bundles.items():
                self._add_statement(node, source, edges, step)

    def add_frontier(self, candidates: list[Candidate], step: int) -> None:
        taken = set(self._taken)
        for candidate in candidates:
            key, source = f"frontier {step} {candidate.id}", self._anchor[candidate.parent]
            column, row = self._places[source]
            label = _shortened(candidate.path[-1].text)
            self._add_node(key, label, "frontier", step, (column + 1, row), until=step, candidate=candidate.id)
            self._join(source, key, step, False, until=step)
        self._taken = taken

    def add_chain(self) -> None:
        """What the paths have not drawn already follows on from the question, pick by pick."""
        trace, previous = self._trace, QUESTION
        was_read = bool(trace.answers) and trace.answer_type != "entity"
        row = max(row for _, row in self._taken) + 1 if self._anchor else 0
        for step, pick in enumerate(trace.picks, len(trace.steps)):
            near = self._places[previous][0] + 1, row
            if pick.evidence is None and was_read:
                self._add_node("answer", _shortened(trace.answers[0].text), "entity", step, near, answer=True)
                self._join(previous, "answer", step, True)
            elif pick.evidence is not None:
                evidence = trace.pool[pick.evidence]
                key = self._stating.get(evidence, f"pick {step}")
                if evidence not in self._stating:
                    cited = evidence.sentence
                    label = f"¶ {_shortened(cited.title)}, {cited.position + 1}" if cited else _shortened(evidence.text)
                    self._add_node(key, label, "sentence" if cited else "fact", step, near, evidence=[evidence])
                if was_read or evidence not in self._stating:
                    self._join(previous, key, step, was_read)
                self.network.node_map[key] |= {"picked": step, "on_path": bool(trace.answers)}
                previous = key

    def _add_members(self, node: Node, step: int, near: tuple[int, int]) -> None:
        is_end, operator = node.id in self._answer_ends, node.hop if node.hop and node.hop.operator else None
        if operator or not 0 < len(node.members) <= MAX_SINGLE_NODES:
            key = self._anchor[node.id] = f"group {node.id}"
            self._drawn_as[node.id] = dict.fromkeys(node.members, key)
            label = f"[{_shortened(operator.text)}]\n{_outcome(node)}" if operator else _outcome(node)
            self._add_node(key, label, "operator" if operator else "group", step, near, node=node.id, answer=is_end)
            return
        self._drawn_as[node.id] = {member: f"entity {member}" for member in node.members}
        self._anchor[node.id] = f"entity {node.members[0]}"
        for member, key in self._drawn_as[node.id].items():
            kind = "entity" if node.parent else "start"
            self._add_node(key, _shortened(member), kind, step, near, node=node.id, entity=member)
            if is_end and member in self._answers:
                self.network.node_map[key]["answer"] = True

    def _add_statement(self, node: Node, source: str, edges: list[Stated], step: int) -> None:
        """One node for the facts, or the sentence, by which a hop leaves `source`. Arrows point as the facts do."""
        assert node.hop
        targets = list(dict.fromkeys(self._drawn_as[node.id][edge.target] for edge in edges))
        evidence = list(dict.fromkeys(edge.evidence for edge in edges))
        kind, is_on_path = "sentence" if evidence[0].sentence else "fact", node.id in self._answer_path
        key = repr((kind, node.hop.relation, node.hop.inverse, source, targets, evidence[0].text))
        label = "¶ " * (kind == "sentence") + _shortened(node.hop.relation)
        near = self._places[source][0] + 1, self._places[targets[0]][1]
        self._add_node(key, label, kind, step, near, node=node.id, evidence=evidence[:MAX_SOURCES], count=len(evidence))
        if is_on_path:
            self.network.node_map[key]["on_path"] = True
        self._stating = dict.fromkeys(evidence, key) | self._stating
        for ends in [(source, key), *((key, target) for target in targets)]:
            head, tail = ends[::-1] if node.hop.inverse else ends
            self._join(head, tail, step, is_on_path, shows=key)

    def _add_node(self, key: str, label: str, kind: str, step: int, near: tuple[int, int], **more: Any) -> None:
        if key not in self._places:
            rows = (near[1] + side * distance for distance in count() for side in (1, -1))
            column, row = self._places[key] = near[0], next(row for row in rows if (near[0], row) not in self._taken)
            self._taken.add((column, row))
            more |= {"x": column * COLUMN_WIDTH, "y": row * ROW_HEIGHT}
            self.network.add_node(key, label, "box", kind=kind, step=step, **more)

    def _join(self, head: str, tail: str, step: int, is_on_path: bool, **more: Any) -> None:
        """`shows` is the node that a click on it selects."""
        if (head, tail) not in self._joined:
            self.network.add_edge(head, tail, id=len(self._joined), step=step, **{"shows": tail} | more)
            self._joined[head, tail] = self.network.edges[-1]
        if is_on_path:
            self._joined[head, tail]["on_path"] = True


def _outcome(node: Node) -> str:
    if len(node.members) > 2:
        return f"{len(node.members):,}{'+' * node.truncated} entities:\n{node.members[0][:MAX_SAMPLE]}…"
    return _shortened(", ".join(node.members)) or "none"


def _shortened(label: str) -> str:
    return label if len(label) <= MAX_LABEL else label[: MAX_LABEL - 1] + "…"
