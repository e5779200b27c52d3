"""Entities and relations that have an identifier in place of a name, written as in N-Triples: `<iri>` or `_:blank`."""

import re
from urllib.parse import unquote

FREEBASE = "<http://rdf.freebase.com/ns/"
_ID = re.compile(r"<[A-Za-z][\w+.-]*:[^<>\s]*>|_:\S+")
_MACHINE_ID = re.compile(r"[mg]\.[0-9a-z_]+")


def is_id(entity: str) -> bool:
    return entity.startswith(("<", "_:")) and _ID.fullmatch(entity) is not None


def as_id(given: str) -> str:
    """Question sets give Freebase's identifiers without their namespace. Anything else stays as it is."""
    return f"{FREEBASE}{given}>" if _MACHINE_ID.fullmatch(given) else given


def bare_id(entity: str) -> str:
    return entity.strip("<>") if is_id(entity) else entity


def is_opaque(identifier: str) -> bool:
    """Whether it says nothing of what it stands for."""
    return identifier.startswith(("_:", f"{FREEBASE}m.", f"{FREEBASE}g."))


def local_name(entity: str) -> str:
    """An identifier's last part, as in `<http://example.org/Port_Avel>`. A name stays as it is."""
    if not is_id(entity):
        return entity
    last = unquote(re.split("[/#]", bare_id(entity).rstrip("/#"))[-1])
    return last if entity.startswith(("_:", FREEBASE)) else last.replace("_", " ").strip() or last
