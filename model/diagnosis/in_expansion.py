"""Holds the way to an expected answer against what a run did, and names where the two part."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from ...annotations import Evidence, Hop, Override, Trace
from ...annotations.diagnosis import Diagnosis, Fork
from ...annotations.trace import Node
from ..answering.paths import path_id
from ..answering.retrieval import MAX_FACTS
from ..knowledge import Knowledge
from . import forks
from .trials import not_linked
from .ways import Way, Ways


def missing_fact(trace: Trace, expected: str, ways: Ways) -> Diagnosis:
    if ways.wished is None:
        if ways.is_known:
            return Diagnosis("not linked", "Nothing in the question is a known name. Link its words to an entity.")
        return Diagnosis("not in the knowledge", f"No fact or sentence names “{expected}”.")
    wish = ways.wished
    reason = f"The question asks for {_worded(wish)}, and no fact leads that way to “{expected}”."
    reason = reason if ways.is_known else f"No fact or sentence names “{expected}”."
    if ways.real:
        reason += f" The likeliest way that does lead there is {_worded(ways.real)}."
    fork = wish.missing and _assuming(trace, wish.missing)
    return Diagnosis("not in the knowledge", reason, wish.evidence, wish.missing, fork=fork)


def lost_in_expansion(trace: Trace, way: Way, knowledge: Knowledge) -> Diagnosis:
    lost, start = partial(Diagnosis, way=way.evidence), way.start.entity
    if all(link.entity != start for link in trace.links):
        return replace(not_linked(trace, way.start), way=way.evidence)
    nodes = {node.id: (number, node) for number, step in enumerate(trace.steps) for node in step.nodes}
    follow = forks.adding(trace, "Answer by this path", Override("follow", path_id(start, way.hops)))
    if found := _filtering(trace, way, [node for _, node in nodes.values()]):
        return _filtered(trace, way, *found, nodes[found[0].id][0], knowledge, follow)
    taken = next(n for n in range(len(way.hops), -1, -1) if not n or path_id(start, way.hops[:n]) in nodes)
    if taken < len(way.hops):
        return _not_taken(trace, way, taken, follow)
    step, node = nodes[path_id(start, way.hops)]
    if way.target in node.members:
        return lost("outranked", _ranking(trace, way.target), step=len(trace.steps) - 1, fork=follow)
    cut_off = f"A hop on the way reaches more than {MAX_FACTS:,} facts, and the rest were cut off."
    return lost("not retrieved", cut_off if node.truncated else "The path was taken, and did not reach it.", step=step)


def _filtering(trace: Trace, way: Way, nodes: Sequence[Node]) -> tuple[Node, str] | None:
    """An operator on a path with the way's relations, and the entity of the way that it dropped."""
    by_id, best = {node.id: node for node in nodes}, trace.proposals[0].nodes if trace.proposals else ()
    on_the_way = {way.target, *(end for one in way.evidence if one.fact for end in (one.fact.head, one.fact.tail))}
    for last in [by_id[node] for node in best] + [node for node in nodes if not node.members]:
        lineage = [last]
        while parent := lineage[0].parent:
            lineage.insert(0, by_id[parent])
        relations = tuple(node.hop for node in lineage if node.hop and not node.hop.operator)
        if relations == way.hops or (not last.members and relations == way.hops[: len(relations)]):
            for before, node in pairwise(lineage):
                dropped = on_the_way & (set(before.members) - set(node.members))
                if node.hop and node.hop.operator and dropped:
                    return node, min(dropped)
    return None


def _filtered(
    trace: Trace, way: Way, node: Node, entity: str, step: int, knowledge: Knowledge, follow: Fork
) -> Diagnosis:
    """An entity with nothing to be tested on did not fail the test: the knowledge has a gap."""
    assert node.hop
    tested, lost = Hop(node.hop.relation, node.hop.inverse), partial(Diagnosis, way=way.evidence, step=step)
    if not tested.relation or tested in knowledge.hops_from([entity]):
        value = dict(node.values).get(entity)
        reason = f"The step “{node.hop.text}” left out “{entity}”" + (f", which has {value}." if value else ".")
        return lost("filtered out", reason, fork=follow)
    reason = f"No fact gives “{tested.text}” for “{entity}”, so the step “{node.hop.text}” left it out."
    if node.hop.operator != "with":
        return lost("not in the knowledge", reason)
    missing = Evidence(tested.fact(entity, node.hop.operand))
    return lost(
        "not in the knowledge", reason, way=(*way.evidence, missing), missing=missing, fork=_assuming(trace, missing)
    )


def _not_taken(trace: Trace, way: Way, taken: int, follow: Fork) -> Diagnosis:
    wanted, hop = path_id(way.start.entity, way.hops[: taken + 1]), way.hops[taken].text
    seen = ((n, one) for n, step in enumerate(trace.steps) for one in step.candidates if one.id == wanted)
    step, candidate = next(seen, (max(0, min(taken + 1, len(trace.steps) - 1)), None))
    scores = (
        f" It had a gain of {candidate.gain.total:g} and a match of {candidate.probability:.1%}." if candidate else ""
    )
    return Diagnosis(
        "not chosen", f"At step {step}, “{hop}” was passed over.{scores}", way.evidence, step=step, fork=follow
    )


def _assuming(trace: Trace, missing: Evidence) -> Fork:
    return forks.adding(trace, "Assume the missing fact", Override("assume", evidence=missing))


def _ranking(trace: Trace, target: str) -> str:
    if trace.no_answer and trace.proposals and trace.proposals[0].entity == target:
        return f"It ranked first, and was not trusted. {trace.no_answer}"
    for rank, proposal in enumerate(trace.proposals, 1):
        if proposal.entity == target:
            winner = f", and “{trace.answers[0].text}” was preferred" if trace.answers else ""
            return f"It was reached, and ranked {rank:,} with a score of {proposal.score:.1%}{winner}."
    return "It was reached, but the matcher did not take that path to end there."


def _worded(way: Way) -> str:
    return "“" + ", ".join([way.start.entity, *(hop.text for hop in way.hops)]) + "”"
