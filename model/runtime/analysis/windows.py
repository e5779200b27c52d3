"""Cutting a sentence that is too long for the encoder, and joining the parts' suggestions."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from ....annotations import ROOT, Layer, Sentence, Span, TokenRange


def cut(whole: Sentence, ranges: Sequence[TokenRange]) -> list[Sentence]:
    """Each part has the given entities that lie within it, for relations to be found between."""
    if len(ranges) == 1:
        return [whole]
    return [
        Sentence(
            whole.text,
            whole.tokens[start:end],
            tuple(_moved(span, -start) for span in whole.entities if start <= span.start and span.end <= end),
        )
        for start, end in ranges
    ]


def joined(whole: Sentence, parts: Sequence[Sentence], layers: Collection[Layer]) -> Sentence:
    """`whole`, with `layers` from the parts. Later parts' roots hang on the first one's, with no confidence."""
    tokens, found, root = [], {"entities": [], "constituents": [], "relations": []}, None
    for part in parts:
        shift = len(tokens)
        for token in part.tokens:
            if "dependencies" not in layers or token.head is None:
                tokens.append(token)
            elif token.head != ROOT:
                tokens.append(replace(token, head=token.head + shift))
            elif root is None:
                root = len(tokens)
                tokens.append(token)
            else:
                tokens.append(replace(token, head=root, dependency="parataxis", head_confidence=0.0))
        found["entities"] += [_moved(span, shift) for span in part.entities]
        found["constituents"] += [_moved(span, shift) for span in part.constituents]
        found["relations"] += [
            replace(r, head=(r.head[0] + shift, r.head[1] + shift), tail=(r.tail[0] + shift, r.tail[1] + shift))
            for r in part.relations
        ]
    return replace(whole, tokens=tuple(tokens), **{layer: tuple(found[layer]) for layer in found if layer in layers})


def _moved(span: Span, shift: int) -> Span:
    return replace(span, start=span.start + shift, end=span.end + shift)
