"""Finding labels and text in a sentence, and changing all that were found."""

from collections.abc import Callable
from itertools import accumulate

from msgspec.structs import replace

from .errors import HoplensError
from .sentence import Layer, Record, Relation, Sentence, Span, Token, TokenRange

# From a label's name and the tokens that it is on, to its new name, or to none to remove it.
Renaming = Callable[[str, tuple[TokenRange, ...]], str | None]


class Search(Record, frozen=True):
    """With both text and a label, the hits are the uses of that label that touch the text."""

    text: str = ""
    layer: Layer | None = None
    label: str = ""


class Hit(Record, frozen=True, order=True):
    """Counts code points."""

    start: int
    end: int
    label: str = ""


class Fix(Record, frozen=True):
    """Gives each hit this label or, without one, removes the labels that were hit."""

    layer: Layer
    label: str | None


def hits(sentence: Sentence, search: Search) -> list[Hit]:
    if not search.layer:
        return [Hit(*place) for place in _occurrences(sentence.text, search.text)]
    is_hit, found = _label_test(sentence, search), set()

    def note(name: str, ranges: tuple[TokenRange, ...]) -> str:
        if is_hit(name, ranges):
            found.update(Hit(*_characters(sentence, tokens), name) for tokens in ranges)
        return name

    renamed(sentence, search.layer, note)
    return sorted(found)


def fixed(sentence: Sentence, search: Search, fix: Fix) -> Sentence:
    """The sentence must have tokens. What the fix changes counts as confirmed."""
    if search.layer == fix.layer:
        is_hit = _label_test(sentence, search)
        result = renamed(sentence, fix.layer, lambda name, on: fix.label if is_hit(name, on) else name, confirm=True)
        return _settled(result, fix.layer) if fix.label is None and result != sentence else result
    if search.layer or not search.text or not fix.label or fix.layer not in ("entities", "pos"):
        raise HoplensError("Search for a label to change or remove it, or for text to give it an entity or POS label.")
    starts = {token.start: index for index, token in enumerate(sentence.tokens)}
    ends = {token.end: index + 1 for index, token in enumerate(sentence.tokens)}
    ranges = [(starts[h.start], ends[h.end]) for h in hits(sentence, search) if h.start in starts and h.end in ends]
    return (_with_entities if fix.layer == "entities" else _with_tags)(sentence, ranges, fix.label)


def renamed(sentence: Sentence, layer: Layer, rename: Renaming, confirm: bool = False) -> Sentence:
    """With `confirm`, a suggestion whose name changes is one no longer."""

    def span_renamed[Labelled: (Span, Relation)](old: Labelled) -> Labelled | None:
        name = rename(old.label, (old.range,) if isinstance(old, Span) else (old.head, old.tail))
        if name is None:
            return None
        return old if name == old.label else replace(old, label=name, confidence=None if confirm else old.confidence)

    def token_renamed(index: int, token: Token) -> Token:
        field, confidence = ("pos", "pos_confidence") if layer == "pos" else ("dependency", "head_confidence")
        old = getattr(token, field)
        name = old and rename(old, ((index, index + 1),))
        if name == old:
            return token
        if name is None and layer == "dependencies":
            token = replace(token, head=None)
        return replace(token, **{field: name, confidence: None if confirm else getattr(token, confidence)})

    if layer in ("pos", "dependencies"):
        return replace(sentence, tokens=tuple(token_renamed(*numbered) for numbered in enumerate(sentence.tokens)))
    # Merging two labels can leave twins.
    return replace(sentence, **{layer: tuple(dict.fromkeys(filter(None, map(span_renamed, getattr(sentence, layer)))))})


def _settled(sentence: Sentence, layer: Layer) -> Sentence:
    """After a removal, a layer of tokens is incomplete, and an emptied layer must not be filled in by the model."""
    others = tuple(other for other in sentence.confirmed if other != layer)
    if layer in ("pos", "dependencies"):
        return replace(sentence, confirmed=others)
    return sentence if getattr(sentence, layer) else replace(sentence, confirmed=(*others, layer))


def _with_entities(sentence: Sentence, ranges: list[TokenRange], label: str) -> Sentence:
    """A span on the same tokens is relabelled, and keeps its link."""
    on_range = {span.range: span for span in sentence.entities}
    made = [replace(on_range.get(tokens, Span(*tokens, label)), label=label, confidence=None) for tokens in ranges]
    kept = [span for span in sentence.entities if span.range not in ranges]
    spans = (*kept, *made)
    if set(spans) == set(sentence.entities):
        return sentence
    return replace(sentence, entities=tuple(sorted(spans, key=lambda span: (span.start, -span.end))))


def _with_tags(sentence: Sentence, ranges: list[TokenRange], tag: str) -> Sentence:
    tokens = list(sentence.tokens)
    for index in (index for start, end in ranges for index in range(start, end)):
        tokens[index] = replace(tokens[index], pos=tag, pos_confidence=None)
    return replace(sentence, tokens=tuple(tokens))


def _label_test(sentence: Sentence, search: Search) -> Callable[[str, tuple[TokenRange, ...]], bool]:
    places = _occurrences(sentence.text, search.text)

    def touches_text(tokens: TokenRange) -> bool:
        start, end = _characters(sentence, tokens)
        return any(start < place_end and place_start < end for place_start, place_end in places)

    return lambda name, ranges: name == search.label and (not search.text or any(map(touches_text, ranges)))


def _characters(sentence: Sentence, tokens: TokenRange) -> tuple[int, int]:
    return sentence.tokens[tokens[0]].start, sentence.tokens[tokens[1] - 1].end


def _occurrences(text: str, sought: str) -> list[tuple[int, int]]:
    """Whatever the letter case. Folding can lengthen a letter (ß to ss), so offsets are mapped back."""
    if not sought:
        return []
    origins = [index for index, char in enumerate(text) for _ in char.casefold()]
    needle = sought.casefold()
    ends = accumulate(len(piece) + len(needle) for piece in text.casefold().split(needle)[:-1])
    return [(origins[end - len(needle)], origins[end - 1] + 1) for end in ends]
