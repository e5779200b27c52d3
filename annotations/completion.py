"""Joining a person's labels with the model's."""

from msgspec.structs import replace

from .sentence import LAYERS, Layer, Sentence, Token
from .work import label_uses


def absent_layers(sentence: Sentence) -> set[Layer]:
    """Those that hold no label, and that nobody has confirmed to be empty."""
    present = {layer for layer, _, _ in label_uses(sentence)} | set(sentence.confirmed)
    if any(token.head is not None for token in sentence.tokens):
        present.add("dependencies")
    return set(LAYERS) - present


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
