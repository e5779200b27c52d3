"""Between RDF's terms and the names that facts are made of, for files and for SPARQL endpoints alike."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from .identifiers import FREEBASE, is_id
from .knowledge import ALIAS, LABEL

XSD = "http://www.w3.org/2001/XMLSchema#"
OWN = "<urn:hoplens:"  # before a name that has no identifier
_SKOS, _SCHEMA = "<http://www.w3.org/2004/02/skos/core#", ("<http://schema.org/", "<https://schema.org/")
# For the relations that name their head, the predicates that mean them. The first is the one that is written.
PREDICATES = {
    LABEL: (
        "<http://www.w3.org/2000/01/rdf-schema#label>", f"{_SKOS}prefLabel>", "<http://xmlns.com/foaf/0.1/name>",
        f"{FREEBASE}type.object.name>", *(f"{schema}name>" for schema in _SCHEMA),
    ),
    ALIAS: (f"{_SKOS}altLabel>", f"{FREEBASE}common.topic.alias>", *(f"{schema}alternateName>" for schema in _SCHEMA)),
}  # fmt: skip
NAMING_RELATION = {predicate: relation for relation, predicates in PREDICATES.items() for predicate in predicates}
_DAY = r"-?\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])"
_VALUE = re.compile(
    rf"(?P<integer>0|-?[1-9]\d*)|(?P<decimal>-?(?:0|[1-9]\d*)\.\d+)|(?P<date>{_DAY})"
    rf"|(?P<dateTime>{_DAY}T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)",
    re.ASCII,
)


def iri_for(name: str) -> str:
    """An identifier's own, if it is a valid one; or else one that is made from the name."""
    from pyoxigraph import NamedNode

    with suppress(ValueError):
        if name.startswith("<") and is_id(name) and not name.startswith(OWN):
            return str(NamedNode(name[1:-1]))
    return f"{OWN}{quote(name, safe='')}>"


def name_of(iri: str) -> str:
    return unquote(iri[len(OWN) : -1]) or iri if iri.startswith(OWN) else iri


def text_of(literal: Any) -> str:
    return " ".join(literal.value.replace("\0", " ").split())


def datatype_of(text: str) -> str | None:
    """Of a number or an ISO date."""
    return f"{XSD}{value.lastgroup}" if (value := _VALUE.fullmatch(text)) else None
