"""The words of a relation's name, and the name of two relations that lead through a mediator."""

import re
from collections.abc import Sequence

from ..annotations import Hop

MAX_NAME_WORDS = 12
THEN, AGAINST = " › ", "‹ "  # the second marks a relation that runs against the whole
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TYPED = re.compile(r"[a-z\d_]+(\.[a-z\d_]+){2,}")
_WORD = re.compile(r"[^\W_]+")


def name_words(name: str, typed: bool = True) -> list[str]:
    """Of a dotted or URL-like name, the last part names the relation.

    Freebase's domain.type.property needs its type too: film.actor.film is not film.director.film.
    """
    if not name:
        return ["these"]  # what an operator without a relation works on
    parts = [part for part in name.split(THEN) if not part.startswith(AGAINST)]
    kind = parts[0].split(".")[-2:-1] if typed and parts and _TYPED.fullmatch(parts[0]) else []
    words = _WORD.findall(_CAMEL_CASE.sub(" ", " ".join([*kind, *map(_last_part, parts)])))
    return list(dict.fromkeys(words) if kind or THEN in name else words)[:MAX_NAME_WORDS] or [name]


def joined(legs: Sequence[Hop]) -> Hop:
    """It has the direction of its last leg."""
    inverse = legs[-1].inverse
    parts = [AGAINST * (leg.inverse != inverse) + leg.relation for leg in legs]
    return Hop(THEN.join(reversed(parts) if inverse else parts), inverse)


def reversed_hop(hop: Hop) -> Hop:
    parts = hop.relation.split(THEN)
    if len(parts) == 1:
        return Hop(hop.relation, not hop.inverse)
    backwards = [Hop(part.removeprefix(AGAINST), part.startswith(AGAINST) == hop.inverse) for part in parts]
    return joined(backwards if hop.inverse else backwards[::-1])


def _last_part(name: str) -> str:
    return name if " " in name else re.split(r"[./#:]|__", name.strip("./#:_"))[-1]
