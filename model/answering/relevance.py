"""Whether a path, or a chain of text, is about what was asked. A reader finds some span in any text."""

from ...annotations import Trace
from ...annotations.knowledge import bare_title
from ...annotations.trace import Proposal
from ..runtime.model import Model
from ..term_frequency import stems
from .checking import asks_for_an_account

SPOKEN_OF = 1 / 3  # the share of a question's items that a chain must exceed
ARTICLES = frozenset(("the", "a", "an"))


def speaks_of_the_question(trace: Trace, model: Model) -> bool:
    """Of its chain."""
    texts = [stems(f"{one.sentence.title if one.sentence else ''} {one.text}") for one in trace.evidence]
    items, stated = _own_items(trace), set[str]().union(*texts)
    if sum(bool(stems(label) & stated) for label in items.values()) <= SPOKEN_OF * len(items):
        return False
    if not (names := [label for entry, label in items.items() if trace.entries[entry].lane == "entity"]):
        return True
    # It may call a linked entity by another of its names.
    wanted = [stems(name) - ARTICLES for name in (*names, *(bare_title(link.entity) for link in trace.links))]
    return any(name <= text for name in wanted for text in texts) or any(
        short and short <= name for short in _names_in_the_chain(trace, model) for name in wanted
    )


def _names_in_the_chain(trace: Trace, model: Model) -> list[set[str]]:
    """*Curie* may stand for Marie Curie, but *Pierre Curie* does not."""
    cited = [one.sentence for one in trace.evidence if one.sentence]
    analysed = [analysis.sentence for analysis in model.analyses_of([sentence.text for sentence in cited])]
    marked = [sentence.text_of(span.range) for sentence in analysed for span in sentence.entities]
    return [stems(name) - ARTICLES for name in (*marked, *(bare_title(sentence.title) for sentence in cited))]


def accounts_for_the_question(trace: Trace, proposal: Proposal) -> bool:
    """Whether its path starts from every name in the question, and leaves at most one item uncovered for each hop."""
    if asks_for_an_account(trace.analysis):
        return False
    chosen = {one.id: one for step in trace.steps for one in step.candidates if one.verdict in ("chosen", "forced")}
    hops, node = [], proposal.nodes[0]
    while node in chosen:
        hops.append(chosen[node])
        node = chosen[node].parent
    uncovered = _own_items(trace).keys() - {entry for hop in hops for entry in hop.gain.entries}
    names = [entry for entry in uncovered if trace.entries[entry].lane == "entity"]
    return len(names) <= len(proposal.nodes) and len(uncovered) - len(names) <= len(hops)


def _own_items(trace: Trace) -> dict[int, str]:
    entries = enumerate(trace.entries)
    return {place: entry.label for place, entry in entries if entry.own and entry.lane not in (None, "question word")}
