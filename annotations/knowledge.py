"""Facts and documents: what questions are answered from."""

import re
import unicodedata
from typing import Literal

from .sentence import Record

ALIAS = "alias"
Operator = Literal[
    "", "with", "without", "except", "count", "largest", "smallest", "latest", "earliest", "most", "fewest",
    "above", "below", "at least", "at most", "after", "before", "between", "equal",
]  # fmt: skip
_WORD = re.compile(r"[^\W_]+")


class Fact(Record, frozen=True):
    """Head and tail are entities, known by their names. The relation `ALIAS` gives the head another name."""

    head: str
    relation: str
    tail: str

    @property
    def text(self) -> str:
        return f"{self.head} {self.relation.replace('_', ' ')} {self.tail}"


class Hop(Record, frozen=True, order=True):
    """A relation followed from head to tail or, when `inverse`, from tail to head.

    With an `operator`, the path stays where it is, and keeps those entities whose relation passes the test.
    """

    relation: str  # empty for "except" and "count"
    inverse: bool = False
    operator: Operator = ""
    operand: str = ""  # the entity, number or date that the test is against

    @property
    def text(self) -> str:
        return ": ".join(filter(None, (self.operator, "← " * self.inverse + self.relation, self.operand)))


class Document(Record, frozen=True):
    """`bounds` are its sentences' code point ranges; none when it has not been split yet."""

    title: str
    text: str
    bounds: tuple[tuple[int, int], ...] = ()

    @property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.bounds]


class DocumentSentence(Record, frozen=True, order=True):
    document: int  # tells apart documents that share a title
    position: int
    title: str
    text: str


def name_key(name: str) -> str:
    """What two spellings of a name share: its words, without letter case, accents or punctuation."""
    if not name.isascii():
        name = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(_WORD.findall(name.casefold()))
