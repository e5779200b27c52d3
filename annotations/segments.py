"""Splitting a sentence in two, and merging two, with their labels."""

from msgspec.structs import replace

from .errors import HoplensError
from .sentence import ROOT, Layer, Relation, Sentence, Span, Token, TokenRange


def split_sentence(sentence: Sentence, first_end: int, second_start: int) -> tuple[Sentence, Sentence]:
    """The text before `first_end`, and that from `second_start`; both count code points.

    Brackets are cut at the gap, and a token whose head lies across it loses that head. A suggested entity or
    relation across the gap is dropped; a person's would be lost, so it is an error.
    """
    if any(token.start < second_start and token.end > first_end for token in sentence.tokens):
        raise HoplensError("A token lies across that place. Split the token first.")
    cut = sum(token.end <= first_end for token in sentence.tokens)
    for span in sentence.entities:
        if span.confidence is None and span.start < cut < span.end:
            raise HoplensError(f"The span “{sentence.text_of(span.range)}” lies across that place. Shorten it first.")
    for relation in sentence.relations:
        start, end = _extent(relation)
        if relation.confidence is None and start < cut < end:
            raise HoplensError(f"The relation “{relation.label}” reaches across that place. Delete it first.")
    first = _part(sentence, (0, cut), (0, first_end))
    second = _part(sentence, (cut, len(sentence.tokens)), (second_start, len(sentence.text)))
    return _with_id(first, sentence.id, "a"), _with_id(second, sentence.id, "b")


def merge_sentences(first: Sentence, gap: str, second: Sentence) -> Sentence:
    """Both must have tokens, or neither. The second root loses its head, for a person to attach."""
    moved = _moved(second, len(first.tokens), len(first.text + gap))
    has_root = any(token.head == ROOT for token in first.tokens)
    tokens = tuple(_headless(token) if has_root and token.head == ROOT else token for token in moved.tokens)
    return Sentence(
        first.text + gap + second.text,
        first.tokens + tokens,
        first.entities + moved.entities,
        first.relations + moved.relations,
        first.constituents + moved.constituents,
        confirmed=tuple(layer for layer in _without_trees(first.confirmed) if layer in second.confirmed),
        id=first.id,
        extras=first.extras,
        document=first.document,
    )


def _part(sentence: Sentence, tokens: TokenRange, characters: tuple[int, int]) -> Sentence:
    start, end = tokens

    def inside(other: TokenRange) -> bool:
        return start <= other[0] and other[1] <= end

    kept = {None, ROOT, *range(start, end)}
    cut_brackets = (replace(s, start=max(s.start, start), end=min(s.end, end)) for s in sentence.constituents)
    part = Sentence(
        sentence.text[slice(*characters)],
        tuple(token if token.head in kept else _headless(token) for token in sentence.tokens[start:end]),
        tuple(span for span in sentence.entities if inside(span.range)),
        tuple(relation for relation in sentence.relations if inside(_extent(relation))),
        tuple(dict.fromkeys(span for span in cut_brackets if span.start < span.end)),
        confirmed=_without_trees(sentence.confirmed),
        extras=sentence.extras if start == 0 else {},
        document=sentence.document,
    )
    return _moved(part, -start, -characters[0])


def _moved(sentence: Sentence, tokens: int, characters: int) -> Sentence:
    def token_moved(token: Token) -> Token:
        head = token.head if token.head is None or token.head == ROOT else token.head + tokens
        return replace(token, start=token.start + characters, end=token.end + characters, head=head)

    def span_moved(span: Span) -> Span:
        return replace(span, start=span.start + tokens, end=span.end + tokens)

    def relation_moved(relation: Relation) -> Relation:
        head, tail = ((start + tokens, end + tokens) for start, end in (relation.head, relation.tail))
        return replace(relation, head=head, tail=tail)

    return replace(
        sentence,
        tokens=tuple(map(token_moved, sentence.tokens)),
        entities=tuple(map(span_moved, sentence.entities)),
        relations=tuple(map(relation_moved, sentence.relations)),
        constituents=tuple(map(span_moved, sentence.constituents)),
    )


def _extent(relation: Relation) -> TokenRange:
    return min(relation.head[0], relation.tail[0]), max(relation.head[1], relation.tail[1])


def _headless(token: Token) -> Token:
    return replace(token, head=None, dependency=None, head_confidence=None)


def _without_trees(layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    return tuple(layer for layer in layers if layer not in ("dependencies", "constituents"))


def _with_id(sentence: Sentence, stem: str | None, suffix: str) -> Sentence:
    return replace(sentence, id=stem and stem + suffix)
