"""A sentence's text, cut short around what is marked in it."""

from ...annotations.choices import Place
from ...annotations.fixes import Hit
from ...annotations.sentence import Record

_CONTEXT = 60  # code points on each side of the first hit
_EXCERPT = 240


class Piece(Record, frozen=True):
    text: str
    hit: bool = False
    label: str = ""


def around(text: str, place: Place) -> list[Piece]:
    ends = ("head", "tail") if len(place) > 2 else ("",)
    return excerpt(text, sorted(map(Hit, place[::2], place[1::2], ends, strict=False)))


def excerpt(text: str, found: list[Hit]) -> list[Piece]:
    position = max(0, found[0].start - _CONTEXT) if found and len(text) > _EXCERPT else 0
    end = position + _EXCERPT
    pieces = [Piece("…")] if position else []
    for hit in found:
        if position <= hit.start < end:
            pieces += [Piece(text[position : hit.start]), Piece(text[hit.start : hit.end], True, hit.label)]
            position = hit.end
    return [*pieces, Piece(text[position:end] + "…" * (max(end, position) < len(text)))]
