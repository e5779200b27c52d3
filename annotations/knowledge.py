"""Facts and documents: what questions are answered from."""

import re
import unicodedata

from .sentence import Record

ALIAS = "alias"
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
    """A relation followed from head to tail or, when `inverse`, from tail to head."""

    relation: str
    inverse: bool = False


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
