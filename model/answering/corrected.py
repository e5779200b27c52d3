"""The analysis that a run uses: a person's correction where there is one, and the model's suggestion elsewhere."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from ...annotations import Sentence
from ..runtime.model import Model

Corrections = Callable[[Sequence[str]], Mapping[str, Sentence]]


def no_corrections(texts: Sequence[str]) -> Mapping[str, Sentence]:
    return {}


def analyses(texts: Sequence[str], model: Model, corrections: Corrections) -> list[Sentence]:
    corrected = corrections(texts) if texts else {}
    others = [text for text in texts if text not in corrected]
    found = dict(zip(others, model.analyses_of(others), strict=True))
    for correction, suggestion in zip(corrected.values(), model.analyze(list(corrected.values())), strict=True):
        found[correction.text] = completed(correction, suggestion)
    return [found[text] for text in texts]


def completed(correction: Sentence, suggestion: Sentence) -> Sentence:
    """Takes from `suggestion`, made on the same tokens, only the layers that `correction` says nothing about."""
    given, confirmed = correction.tokens or suggestion.tokens, correction.confirmed
    tokens = list(given)
    if "pos" not in confirmed and not any(token.pos for token in given):
        tokens = [
            replace(token, pos=other.pos, features=other.features, pos_confidence=other.pos_confidence)
            for token, other in zip(tokens, suggestion.tokens, strict=True)
        ]
    if "dependencies" not in confirmed and all(token.head is None for token in given):
        tokens = [
            replace(token, head=other.head, dependency=other.dependency, head_confidence=other.head_confidence)
            for token, other in zip(tokens, suggestion.tokens, strict=True)
        ]
    return replace(
        correction,
        tokens=tuple(tokens),
        entities=correction.entities or (() if "entities" in confirmed else suggestion.entities),
        relations=correction.relations or (() if "relations" in confirmed else suggestion.relations),
    )
