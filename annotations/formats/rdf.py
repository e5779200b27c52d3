"""Facts from N-Triples, such as Freebase's dump, and from Turtle; and facts as N-Triples."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import batched, islice
from typing import Any
from urllib.parse import quote

from ..identifiers import is_id
from ..knowledge import ALIAS, LABEL, NAMING, Fact
from ..rdf_terms import NAMING_RELATION, OWN, PREDICATES, XSD, datatype_of, iri_for, name_of, text_of
from .source import Source, format_suffix

_LINES_AT_ONCE = 10_000
_WRITTEN = {relation: predicates[0] for relation, predicates in PREDICATES.items()}
_TRIPLE = re.compile(r"\s*(<[^<>]*>|_:\S+)\s*<[^<>]*>.*\.\s*(#.*)?")
_DIRECTIVE = re.compile(r"\s*(@prefix|@base|PREFIX|BASE)\s+\S*\s*<")


def recognises_ntriples(source: Source) -> bool:
    first = next((line for line in source.sample if not line.lstrip().startswith("#")), "")
    return format_suffix(source.path) == ".nt" or (
        _TRIPLE.fullmatch(first) is not None and not recognises_turtle(source)
    )


def recognises_turtle(source: Source) -> bool:
    return format_suffix(source.path) == ".ttl" or any(map(_DIRECTIVE.match, source.opening.splitlines()[:20]))


def read_ntriples(source: Source) -> Iterator[Fact]:
    return _facts(source, _lines_of_triples(source), numbers_blank_nodes=False)


def read_turtle(source: Source) -> Iterator[Fact]:
    return _facts(source, _turtle_triples(source), numbers_blank_nodes=True)


def write(facts: Iterable[Fact], losses: Counter[str]) -> Iterator[str]:
    """A name gets an IRI made from it, and a label. Numbers and ISO dates get their datatypes."""
    from pyoxigraph import BlankNode, Literal, NamedNode

    labels: list[str] = []

    @lru_cache(maxsize=100_000)
    def node(name: str, may_be_blank: bool = True) -> str:
        with suppress(ValueError):
            if may_be_blank and name.startswith("_:") and is_id(name):
                return str(BlankNode(name[2:]))
        if (iri := iri_for(name)).startswith(OWN):
            labels.append(f"{iri} {_WRITTEN[LABEL]} {Literal(name)} .\n")
        return iri

    for fact in facts:
        if fact.relation not in NAMING and (datatype := datatype_of(fact.tail)):
            tail = Literal(fact.tail, datatype=NamedNode(datatype))
        else:
            is_text = fact.relation in NAMING or (is_id(fact.head) and not is_id(fact.tail))
            tail = Literal(fact.tail) if is_text else node(fact.tail)
        yield f"{node(fact.head)} {_WRITTEN.get(fact.relation) or node(fact.relation, False)} {tail} .\n"
        yield from labels
        labels.clear()


def _facts(source: Source, triples: Iterable[Any], numbers_blank_nodes: bool) -> Iterator[Fact]:
    """Turtle's parser makes up new labels for blank nodes each time, so they are numbered."""
    from pyoxigraph import BlankNode, Literal

    numbers: dict[str, int] = {}

    @cache
    def file_mark() -> str:
        """Two files may use one blank node's label for different things."""
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:8]

    def written(node: Any) -> str:
        if isinstance(node, BlankNode):
            label = f"b{numbers.setdefault(node.value, len(numbers))}" if numbers_blank_nodes else node.value
            return f"_:{label}.{file_mark()}"
        return name_of(str(node))

    for subject, predicate, tail, _ in triples:
        head, relation = written(subject), written(predicate)
        if not isinstance(tail, Literal):
            yield Fact(head, relation, written(tail))
        elif not (text := text_of(tail)):
            source.losses["empty values"] += 1
        elif (relation := NAMING_RELATION.get(relation, relation)) != LABEL or tail.value != head:
            is_foreign = (tail.language or "en").partition("-")[0] != "en"
            source.losses["tags of other languages than English"] += is_foreign
            if not (tail.language or tail.datatype.value in (f"{XSD}string", datatype_of(text))):
                source.losses["datatypes that a value's spelling does not tell"] += 1
            yield Fact(head, ALIAS if relation == LABEL and is_foreign else relation, text)


def _lines_of_triples(source: Source) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    for batch in batched(source.lines(), _LINES_AT_ONCE, strict=False):
        with suppress(SyntaxError):
            yield from list(parse("".join(f"{line}\n" for _, line in batch), RdfFormat.N_TRIPLES))
            continue
        for number, line in batch:
            try:
                yield from list(parse(f"{line}\n", RdfFormat.N_TRIPLES))
            except SyntaxError as error:
                source.report(number, f"{_cause(error)}. A line holds a subject, a predicate, an object and a dot.")


def _turtle_triples(source: Source) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    try:
        text = io.BufferedReader(_Utf8(source))
        yield from parse(text, RdfFormat.TURTLE, base_iri=f"file:///{quote(source.path.name)}")
    except SyntaxError as error:
        raise source.error(error.lineno, f"{_cause(error)}. Correct the Turtle.") from error
    except MemoryError as error:
        raise source.error(None, "one of its values is too long. Shorten it, or close its quotes.") from error


class _Utf8(io.RawIOBase):
    """The source's lines, whatever their encoding."""

    def __init__(self, source: Source) -> None:
        self._lines, self._left = source.lines(), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._left:
            self._left = memoryview("".join(f"{line}\n" for _, line in islice(self._lines, 100)).encode())
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


def _cause(error: SyntaxError) -> str:
    return error.msg.partition(": ")[2] or error.msg
