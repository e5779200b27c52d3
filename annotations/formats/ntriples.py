"""Facts from N-Triples, such as Freebase's dump."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from ..identifiers import FREEBASE
from ..knowledge import ALIAS, LABEL, Fact
from .source import Source, format_suffix

_LINES_AT_ONCE = 10_000
_SKOS, _SCHEMA = "<http://www.w3.org/2004/02/skos/core#", ("<http://schema.org/", "<https://schema.org/")
_NAMING = dict.fromkeys(
    (
        "<http://www.w3.org/2000/01/rdf-schema#label>", f"{_SKOS}prefLabel>", "<http://xmlns.com/foaf/0.1/name>",
        f"{FREEBASE}type.object.name>", *(f"{schema}name>" for schema in _SCHEMA),
    ),
    LABEL,
) | dict.fromkeys(
    (f"{_SKOS}altLabel>", f"{FREEBASE}common.topic.alias>", *(f"{schema}alternateName>" for schema in _SCHEMA)), ALIAS
)  # fmt: skip
_TRIPLE = re.compile(r"\s*(<[^<>]*>|_:\S+)\s*<[^<>]*>.*\.\s*(#.*)?")


def recognises(source: Source) -> bool:
    first = next((line for line in source.sample if not line.lstrip().startswith("#")), "")
    return format_suffix(source.path) == ".nt" or _TRIPLE.fullmatch(first) is not None


def read(source: Source) -> Iterator[Fact]:
    from pyoxigraph import BlankNode, Literal

    @cache
    def file_mark() -> str:
        """Two files may use one blank node's label for different things."""
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:8]

    def written(node: Any) -> str:
        return f"_:{node.value}.{file_mark()}" if isinstance(node, BlankNode) else str(node)

    for head, predicate, tail, _ in _triples(source):
        relation = str(predicate)
        if not isinstance(tail, Literal):
            yield Fact(written(head), relation, written(tail))
        elif text := " ".join(tail.value.split()):
            relation = _NAMING.get(relation, relation)
            is_foreign = (tail.language or "en").partition("-")[0] != "en"
            source.losses["tags of other languages than English"] += is_foreign
            yield Fact(written(head), ALIAS if relation == LABEL and is_foreign else relation, text)
        else:
            source.losses["empty values"] += 1


def _triples(source: Source) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    lines = source.lines()
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        try:
            yield from parse("".join(f"{line}\n" for _, line in batch), RdfFormat.N_TRIPLES)
        except SyntaxError as error:
            cause = error.msg.partition(": ")[2] or error.msg
            place = batch[min(error.lineno or 1, len(batch)) - 1][0]
            raise source.error(place, f"{cause}. A line holds a subject, a predicate, an object and a dot.") from error
