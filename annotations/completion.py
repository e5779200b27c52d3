"""Joining a person's labels with the model's."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from .sentence import LAYERS, Layer, Sentence, Token
from .validation import bracket_problem, tree_problem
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
    return replace(sentence, tokens=tuple(map(filled, sentence.tokens, suggested.tokens, strict=True)), **spans)


def as_suggestions(sentence: Sentence, confidence: float) -> Sentence:
    """Labels that have no confidence get this one."""
    return replace(_with_confidences(sentence, lambda own: confidence if own is None else own), confirmed=())


def as_confirmed(sentence: Sentence) -> Sentence:
    """Each layer that holds labels is confirmed, if it is whole and valid."""
    tokens = sentence.tokens
    is_whole: dict[Layer, bool] = {
        "entities": bool(sentence.entities),
        "pos": bool(tokens) and all(token.pos for token in tokens),
        "dependencies": bool(tokens) and all(t.head is not None for t in tokens) and not tree_problem(tokens),
        "constituents": bool(sentence.constituents) and not bracket_problem(sentence.constituents),
        "relations": bool(sentence.relations),
    }
    confirmed = tuple(layer for layer in LAYERS if is_whole[layer] or layer in sentence.confirmed)
    return replace(_with_confidences(sentence, lambda _: None), confirmed=confirmed)


def _with_confidences(sentence: Sentence, changed: Callable[[float | None], float | None]) -> Sentence:
    tokens = tuple(
        replace(
            token,
            pos_confidence=None if token.pos is None else changed(token.pos_confidence),
            head_confidence=None if token.head is None else changed(token.head_confidence),
        )
        for token in sentence.tokens
    )
    lists = ("entities", "relations", "constituents")
    labels = {n: tuple(replace(one, confidence=changed(one.confidence)) for one in getattr(sentence, n)) for n in lists}
    return replace(sentence, tokens=tokens, **labels)
