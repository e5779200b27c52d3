"""Joining a person's labels with the model's."""

from collections.abc import Collection

from msgspec.structs import replace

from .sentence import LAYERS, Layer, Sentence, Token
from .work import label_uses


def absent_layers(sentence: Sentence) -> set[Layer]:
    """Those that hold no label, and that nobody has confirmed to be empty."""
    present = {layer for layer, _, _ in label_uses(sentence)} | set(sentence.confirmed)
    if any(token.head is not None for token in sentence.tokens):
        present.add("dependencies")
    return set(LAYERS) - present


def without_layers(sentence: Sentence, layers: Collection[Layer]) -> Sentence:
    blank = {}
    if "pos" in layers:
        blank |= {"pos": None, "features": (), "pos_confidence": None}
    if "dependencies" in layers:
        blank |= {"head": None, "dependency": None, "head_confidence": None}
    return replace(
        sentence,
        tokens=tuple(replace(token, **blank) for token in sentence.tokens),
        confirmed=tuple(layer for layer in sentence.confirmed if layer not in layers),
        **{layer: () for layer in layers if layer not in ("pos", "dependencies")},
    )


def completed(sentence: Sentence, suggested: Sentence) -> Sentence:
    """`sentence`, with its absent layers taken from `suggested`, which has the same tokens."""
    absent = absent_layers(sentence)

    def filled(token: Token, other: Token) -> Token:
        if "pos" in absent:
            features = token.features or other.features
            token = replace(token, pos=other.pos, features=features, pos_confidence=other.pos_confidence)
        if "dependencies" in absent:
            token = replace(token, head=other.head, dependency=other.dependency, head_confidence=other.head_confidence)
        return token

    spans = {layer: getattr(suggested, layer) for layer in absent - {"pos", "dependencies"}}
    return replace(sentence, tokens=tuple(map(filled, sentence.tokens, suggested.tokens)), **spans)
