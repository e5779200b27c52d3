"""A layer's labels as one choice for each place, so that two people's labels can be compared and mixed.

Places count code points, because two people may have divided the text into different tokens.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from .sentence import ROOT, Layer, Record, Relation, Sentence, Span, Token, TokenRange

Place = tuple[int, ...]  # a start and an end; for a relation, those of its head and then of its tail
TOKEN_LAYERS: tuple[Layer, ...] = ("pos", "dependencies")


class Choice(Record, frozen=True):
    labels: tuple[str, ...]  # several where spans or relations coincide
    entity: str | None = None  # that a mention is linked to
    features: tuple[str, ...] = ()
    head: Place = ()  # of a token; none for the root

    @property
    def label(self) -> str:
        return " + ".join(self.labels)


def choices(sentence: Sentence, layer: Layer) -> dict[Place, Choice]:
    found: dict[Place, Choice] = {}
    for place, choice, _ in _each(sentence, layer):
        if other := found.get(place):
            labels = other.labels + choice.labels  # phrases stand outermost first; the order of the rest means nothing
            labels = labels if layer == "constituents" else tuple(sorted(labels))
            choice = Choice(labels, other.entity or choice.entity)
        found[place] = choice
    return found


def confidences(sentence: Sentence, layer: Layer) -> dict[Place, float]:
    """Of the least sure label at each place. A person's is certain."""
    found: dict[Place, float] = defaultdict(lambda: 1.0)
    for place, _, confidence in _each(sentence, layer):
        found[place] = min(found[place], 1.0 if confidence is None else confidence)
    return dict(found)


def differing_places(first: Mapping[Place, Choice], *others: Mapping[Place, Choice]) -> list[Place]:
    return sorted(place for place in set(first).union(*others) if any(o.get(place) != first.get(place) for o in others))


def with_choices(sentence: Sentence, layer: Layer, chosen: Mapping[Place, Choice | None]) -> Sentence:
    """Those places get these labels, as a person's. All must lie on the sentence's tokens."""
    starts = {token.start: index for index, token in enumerate(sentence.tokens)}
    ends = {token.end: index + 1 for index, token in enumerate(sentence.tokens)}

    def token_with(token: Token, choice: Choice | None) -> Token:
        label = choice.labels[0] if choice else None
        if layer == "pos":
            return replace(token, pos=label, features=choice.features if choice else (), pos_confidence=None)
        head = None if choice is None else starts[choice.head[0]] if choice.head else ROOT
        return replace(token, head=head, dependency=label or None, head_confidence=None)

    if layer in TOKEN_LAYERS:
        tokens = (token_with(t, chosen[t.start, t.end]) if (t.start, t.end) in chosen else t for t in sentence.tokens)
        return replace(sentence, tokens=tuple(tokens))
    given = [(place, choice, label) for place, choice in chosen.items() if choice for label in choice.labels]
    if layer == "relations":
        relations = [one for one in sentence.relations if _place(sentence, one.head, one.tail) not in chosen]
        relations += [Relation((starts[p[0]], ends[p[1]]), (starts[p[2]], ends[p[3]]), label) for p, _, label in given]
        return replace(sentence, relations=tuple(relations))
    spans = [span for span in getattr(sentence, layer) if _place(sentence, span.range) not in chosen]
    spans += [Span(starts[place[0]], ends[place[1]], label, choice.entity) for place, choice, label in given]
    return replace(sentence, **{layer: tuple(sorted(spans, key=lambda span: (span.start, -span.end)))})


def described(choice: Choice | None, layer: Layer, text: str) -> str:
    if choice is None:
        return "no label"
    link = f" ↗ {choice.entity}" if choice.entity else ""
    head = f" of “{text[slice(*choice.head)]}”" if layer == "dependencies" and choice.head else ""
    return " ".join((choice.label, *choice.features)) + link + head


def _each(sentence: Sentence, layer: Layer) -> Iterator[tuple[Place, Choice, float | None]]:
    if layer == "pos":
        for token in sentence.tokens:
            if token.pos is not None:
                choice = Choice((token.pos,), features=tuple(sorted(token.features)))
                yield (token.start, token.end), choice, token.pos_confidence
    elif layer == "dependencies":
        for token in sentence.tokens:
            if token.head is not None:
                head = () if token.head == ROOT else _place(sentence, (token.head, token.head + 1))
                yield (token.start, token.end), Choice((token.dependency or "",), head=head), token.head_confidence
    elif layer == "relations":
        for relation in sentence.relations:
            yield _place(sentence, relation.head, relation.tail), Choice((relation.label,)), relation.confidence
    else:
        for span in getattr(sentence, layer):
            yield _place(sentence, span.range), Choice((span.label,), span.entity), span.confidence


def _place(sentence: Sentence, *ranges: TokenRange) -> Place:
    return tuple(at for start, end in ranges for at in (sentence.tokens[start].start, sentence.tokens[end - 1].end))
