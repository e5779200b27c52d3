"""Facts and documents: what questions are answered from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Literal

from .identifiers import is_id, is_opaque, local_name
from .sentence import Record

ALIAS = "alias"
LABEL = "rdfs:label"
NAMING = (ALIAS, LABEL)  # the relations that name their head, and link it to nothing
NEAR = 3  # sentences to either side of one that is found, which are read with it
Operator = Literal[
    "", "with", "without", "except", "count", "largest", "smallest", "latest", "earliest", "most", "fewest",
    "above", "below", "at least", "at most", "after", "before", "between", "equal",
]  # fmt: skip
_WORD = re.compile(r"[^\W_]+")
_ESCAPES = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}", "COLON": ":"}
_ESCAPE = re.compile(f"-({'|'.join(_ESCAPES)})-")
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


class Fact(Record, frozen=True):
    """Head and tail are names or identifiers. `LABEL` gives an identifier its name, and `ALIAS` gives any another."""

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

    def ends(self, fact: Fact) -> tuple[str, str]:
        """Where the hop leaves from by this fact, and where it leads."""
        return (fact.tail, fact.head) if self.inverse else (fact.head, fact.tail)

    def fact(self, source: str, target: str) -> Fact:
        return Fact(target, self.relation, source) if self.inverse else Fact(source, self.relation, target)

    @property
    def text(self) -> str:
        return ": ".join(filter(None, (self.operator, "← " * self.inverse + self.relation, self.operand)))


class Document(Record, frozen=True):
    """`bounds` are its sentences' code point ranges; none when it has not been split yet."""

    title: str
    text: str
    bounds: tuple[tuple[int, int], ...] = ()
    extras: str = ""  # the other fields that its file gave it, as a JSON object

    @property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.bounds]


class DocumentSentence(Record, frozen=True, order=True):
    document: int  # tells apart documents that share a title
    position: int
    title: str
    text: str


class Evidence(Record, frozen=True):
    """A fact or a document's sentence."""

    fact: Fact | None = None
    sentence: DocumentSentence | None = None

    @property
    def text(self) -> str:
        source = self.fact or self.sentence
        return source.text if source else ""


class KnowledgeChange(Record, frozen=True):
    """A person's change to one fact or one document. None stands for its absence."""

    annotator: str
    made_at: float  # seconds since the epoch
    facts: tuple[Fact | None, Fact | None] = (None, None)  # before, and after
    documents: tuple[Document | None, Document | None] = (None, None)


def names_given(facts: Iterable[tuple[str, str, str]]) -> set[tuple[str, str]]:
    """Each name by which the facts let an entity be found, and that entity."""
    entities, named = set(), set()
    for head, relation, tail in facts:
        entities.add(head)
        if relation in NAMING:
            named.add((tail, head))
        else:
            entities.add(tail)
    return named | set(own_names(entities))


def own_names(entities: Iterable[str]) -> Iterator[tuple[str, str]]:
    for entity in entities:
        if not is_id(entity):
            yield entity, entity
        elif not is_opaque(entity):
            yield local_name(entity), entity


def unescaped(text: str) -> str:
    """The Penn Treebank and FEVER write "(" as -LRB-."""
    return _ESCAPE.sub(lambda found: _ESCAPES[found[1]], text)


def readable_title(title: str) -> str:
    """A title may be a file's or a web page's name."""
    return unescaped(title).replace("_", " ")


def bare_title(title: str) -> str:
    """A title as other texts would write it: "Mercury (planet)" is "Mercury"."""
    return _QUALIFIER.sub("", readable_title(title)) or title


def name_key(name: str) -> str:
    """What two spellings of a name share: its words, without letter case, accents or punctuation."""
    if not name.isascii():
        name = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(_WORD.findall(name.casefold()))
