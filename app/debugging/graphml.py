"""A run's whole subgraph as GraphML, with no entities grouped."""

import re
from itertools import count

from networkx import MultiDiGraph, generate_graphml

from ...annotations import Evidence, Trace
from .edges import answer_path, edges_of, nodes_of

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graphml(trace: Trace) -> str:
    graph, numbers, keys = MultiDiGraph(), {}, map("e{}".format, count())
    nodes, on_path, answers = nodes_of(trace), answer_path(trace), {one.entity or one.text for one in trace.answers}

    def node(kind: str, label: str, step: int) -> str:
        if (kind, label) not in numbers:
            numbers[kind, label] = f"n{len(numbers)}"
            is_answer = kind in ("entity", "answer") and label in answers
            graph.add_node(numbers[kind, label], kind=kind, label=_in_xml(label), step=step, answer=is_answer)
        return numbers[kind, label]

    def edge(head: str, tail: str, label: str, step: int, is_on_path: bool, by: Evidence | None = None) -> None:
        cited = {"document": by.sentence.title, "sentence": by.text} if by and by.sentence else {}
        texts = {name: _in_xml(text) for name, text in (cited | {"label": label}).items()}
        graph.add_edge(head, tail, next(keys), step=step, answer_path=is_on_path, **texts)

    previous = question = node("question", trace.question.text, 0)
    for step, grown in enumerate(trace.steps):
        for one in grown.nodes:
            if one.hop is None or one.hop.operator:
                source = node("operator", one.id, step) if one.hop else question
                for member in nodes[one.parent].members if one.parent else ():
                    edge(node("entity", member, step), source, "input", step, one.id in on_path)
                for member in one.members:
                    label = one.hop.text if one.hop else "mentions"
                    edge(source, node("entity", member, step), label, step, one.id in on_path)
                continue
            for source, target, evidence in edges_of(one, nodes):
                fact = one.hop.fact(node("entity", source, step), node("entity", target, step))
                edge(fact.head, fact.tail, fact.relation, step, one.id in on_path, evidence)
    for step, evidence in enumerate(() if trace.operator_inputs else trace.evidence, len(trace.steps)):
        picked = node("fact" if evidence.fact else "sentence", evidence.text, step)
        edge(previous, picked, "picks", step, True, evidence)
        previous = picked
    if trace.answers and trace.answer_type != "entity":
        step = len(trace.steps) + len(trace.evidence)
        edge(previous, node("answer", trace.answers[0].text, step), "gives", step, True)
    return "\n".join(generate_graphml(graph, named_key_ids=True)) + "\n"


def _in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
