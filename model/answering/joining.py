"""Whether facts join the things that a claim relates. A reader may be content to see all the claim's words in them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from ...annotations import Fact, Trace, name_key


def evidence_keeps_the_names_apart(trace: Trace) -> bool:
    """False where that cannot be told: a sentence speaks of one of them, or the claim may be a list."""
    links = [link for link in trace.links if link.score == 1]
    mentions = {link.mention for link in links}
    text = name_key(" ".join(f"{s.title} {s.text}" for evidence in trace.evidence if (s := evidence.sentence)))
    facts = [evidence.fact for evidence in trace.evidence if evidence.fact]
    if not facts or len(mentions) < 2 or "and" in trace.analysis.words:
        return False
    if any(f" {name_key(link.entity)} " in f" {text} " for link in links):
        return False
    return not any(
        mentions == {link.mention for link in links if link.entity in _reached(start.entity, way)}
        for way in _ways(facts, trace)
        for start in links
    )


def _ways(facts: Sequence[Fact], trace: Trace) -> list[Sequence[Fact]]:
    """A neighbour's neighbour is no neighbour, so each relation serves once, unless the claim repeats a word."""
    words = [w for w, t in zip(trace.analysis.words, trace.analysis.tokens, strict=True) if t.pos in ("NOUN", "VERB")]
    by_relation = defaultdict(list)
    for fact in facts:
        by_relation[fact.relation].append(fact)
    return [facts] if len(set(words)) < len(words) else list(product(*by_relation.values()))


def _reached(start: str, facts: Sequence[Fact]) -> set[str]:
    reached = {start}
    for _ in facts:
        reached |= {end for fact in facts if reached & {fact.head, fact.tail} for end in (fact.head, fact.tail)}
    return reached
