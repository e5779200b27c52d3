"""A sentence with its labels: what the model suggests, what the editor edits, and what training reads.

Ranges are half-open. Tokens count code points of `Sentence.text`; everything else counts tokens.
A label with a `confidence` is a suggestion. One without was given or confirmed by a person.
"""

from collections.abc import Collection
from typing import Literal, get_args

from msgspec import Struct

from .errors import HoplensError

Layer = Literal["entities", "pos", "dependencies", "constituents", "relations"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
TokenRange = tuple[int, int]
ROOT = -1


def checked_layers(names: Collection[str]) -> list[Layer]:
    if unknown := [name for name in names if name not in LAYERS]:
        raise HoplensError(f"There is no layer {unknown[0]!r}. Choose from: {', '.join(LAYERS)}.")
    return [layer for layer in LAYERS if layer in names]


class Record(Struct, frozen=True, omit_defaults=True):
    """Base of every record: frozen, and written to JSON without its defaults."""


class Token(Record, frozen=True):
    start: int
    end: int
    pos: str | None = None
    features: tuple[str, ...] = ()  # UD's spelling, such as "Degree=Sup"
    head: int | None = None  # a token's index, or ROOT
    dependency: str | None = None
    pos_confidence: float | None = None
    head_confidence: float | None = None


class Span(Record, frozen=True):
    """An entity mention or a constituent."""

    start: int
    end: int
    label: str
    entity: str | None = None  # the knowledge base's entity that the mention is linked to
    confidence: float | None = None

    @property
    def range(self) -> TokenRange:
        return self.start, self.end


class Relation(Record, frozen=True):
    """A directed link between two token ranges, which need not be entities."""

    head: TokenRange
    tail: TokenRange
    label: str
    confidence: float | None = None


class Sentence(Record, frozen=True):
    """Without `tokens`, a sentence that has not been tokenised yet."""

    text: str
    tokens: tuple[Token, ...] = ()
    entities: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()
    constituents: tuple[Span, ...] = ()
    confirmed: tuple[Layer, ...] = ()  # layers that a person vouches for whole, absent labels included
    id: str | None = None
    extras: dict[str, str] = {}  # by format name: what a file held that Hoplens does not edit
    document: str | None = None  # shared by the sentences of one text

    @property
    def words(self) -> list[str]:
        return [self.text[token.start : token.end] for token in self.tokens]

    def text_of(self, tokens: TokenRange) -> str:
        start, end = tokens
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]


def sentence_from_words(words: list[str]) -> Sentence:
    """A sentence for data that comes as words alone: one space stands between them."""
    tokens, start = [], 0
    for word in words:
        tokens.append(Token(start, start + len(word)))
        start += len(word) + 1
    return Sentence(" ".join(words), tuple(tokens))
