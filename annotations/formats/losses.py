"""Counting what a format cannot hold of a sentence."""

from collections import Counter
from collections.abc import Collection

from ..sentence import Sentence

LINKS, CONFIDENCES, TEXT = "links to the knowledge base", "confidences of suggestions", "sentences' own spacing"
POS, DEPENDENCIES, FEATURES = "POS tags", "dependencies", "tokens' features"
_LISTS = ("entities", "relations", "constituents")


def count_unheld(sentence: Sentence, losses: Counter[str], format: str, held: Collection[str]) -> None:
    """`held` names what `format` can hold, as the counts do."""
    tokens = [token for token in sentence.tokens if token.pos or token.head is not None or token.features]
    counts = {
        "entities": len(sentence.entities),
        "relations": len(sentence.relations),
        "constituents": len(sentence.constituents),
        POS: sum(token.pos is not None for token in tokens),
        FEATURES: sum(bool(token.features) for token in tokens),
        DEPENDENCIES: sum(token.head is not None for token in tokens),
        "other formats' own fields": len(sentence.extras) - (format in sentence.extras),
    }
    if "entities" in held:
        counts[LINKS] = sum(span.entity is not None for span in sentence.entities)
    if TEXT not in held:
        counts[TEXT] = sentence.text != " ".join(sentence.words)
    if CONFIDENCES not in held:
        scores = [one.confidence for layer in held if layer in _LISTS for one in getattr(sentence, layer)]
        scores += [t.pos_confidence for t in tokens if POS in held]
        scores += [t.head_confidence for t in tokens if DEPENDENCIES in held]
        counts[CONFIDENCES] = len(scores) - scores.count(None)
    for name, count in counts.items():
        if count and name not in held:
            losses[name] += count
