"""Reads brat's standoff files: a `.txt` and its `.ann`. A document's first sentence keeps both whole, for export."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ..sentence import Layer, Sentence
from .source import Source
from .standoff import Arrow, Characters, Mark, marked_sentence

NAME = "brat"
_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_RELATION = re.compile(r"(R\S*)\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_LINK = re.compile(r"(N\S*)\t\S+ (\S+) ([^\t]+)(?:\t(.*))?")
_OTHER = re.compile(r"[EAM#*]\S*\t\S")
OWN_LINKS = "Hoplens:"


class Annotations(NamedTuple):
    """Each by the place of its line."""

    spans: dict[int, Mark]  # a discontinuous one runs from its start to its end
    arrows: dict[int, Arrow]
    links: dict[int, str]  # the id of the span that each is for
    unread: dict[int, str]  # what is wrong with each


def recognises(source: Source) -> bool:
    return source.path.suffix == ".ann" or (source.path.suffix == ".txt" and source.path.with_suffix(".ann").is_file())


def read(source: Source, name: str | None = None) -> Iterator[Sentence]:
    """Each line is a sentence, and lines that a label reaches across are one."""
    labels = source.beside(source.path.with_suffix(".ann"))
    if not source.path.with_suffix(".txt").is_file():
        raise source.error(None, f"its text, {source.path.stem}.txt, must lie beside it.")
    given, numbered = source.beside(source.path.with_suffix(".txt")).exact_text(), dict(labels.filled_lines())
    lines, numbers = list(numbered.values()), list(numbered)
    # An editor may have added the mark, or changed the line ends, since the text was labelled.
    bare = given.removeprefix("\ufeff")
    readings = [(text, parse(text, lines)) for text in dict.fromkeys((bare, given, bare.replace("\r\n", "\n")))]
    text, found = min(readings, key=lambda reading: len(reading[1].unread))
    for place, problem in found.unread.items():
        labels.report(numbers[place], problem)
    kept_lines = [line for place, line in enumerate(lines) if place not in found.unread]
    unshown = len(kept_lines) - len(found.spans) - len(found.arrows) - len(found.links)
    source.losses["events, attributes and notes, which only an export to brat shows"] += unshown
    confirmed: list[Layer] = ["entities", "relations"] if found.arrows else ["entities"] if found.spans else []
    extras = {NAME: msgspec.json.encode([text, kept_lines]).decode()}
    segments = _segments(text, [*(m[:2] for m in found.spans.values()), *(_extent(a) for a in found.arrows.values())])
    starts, marks, arrows = [start for start, _ in segments], [[] for _ in segments], [[] for _ in segments]
    for mark in found.spans.values() if segments else ():
        shift = starts[place := max(0, bisect_right(starts, mark.start) - 1)]
        marks[place].append(mark._replace(start=mark.start - shift, end=mark.end - shift))
    for arrow in found.arrows.values() if segments else ():
        shift = starts[place := max(0, bisect_right(starts, _extent(arrow)[0]) - 1)]
        head, tail = ((start - shift, end - shift) for start, end in (arrow.head, arrow.tail))
        arrows[place].append(Arrow(head, tail, arrow.label))
    name = name or source.path.stem
    for number, (start, end) in enumerate(segments):
        try:
            sentence = marked_sentence(source, text[start:end], marks[number], arrows[number], confirmed)
        except ValueError as error:
            line = text.count("\n", 0, start) + 1
            labels.report(None, f"{error}. Correct the labels of line {line} of the text.")
        else:
            yield replace(sentence, id=f"{name}-{number + 1}", extras=extras, document=name)
            extras = {}


def parse(text: str, lines: Sequence[str]) -> Annotations:
    found, place_of = Annotations({}, {}, {}, {}), {}
    for place, line in enumerate(lines):
        if span := _SPAN.fullmatch(line):
            parts = [(int(start), int(end)) for start, end in (part.split() for part in span[3].split(";"))]
            spelled, whole = (
                " ".join(text[start:end] for start, end in parts),
                (min(parts)[0], max(e for _, e in parts)),
            )
            if (
                whole[1] > len(text)
                or whole[0] > whole[1]
                or (span[4] is not None and spelled.split() != span[4].split())
            ):
                problem = f"the text has {spelled[:60]!r} at {span[3][:40]}, and not {(span[4] or '')[:60]!r}."
                found.unread[place] = f"{problem} Correct the offsets, or use the text that was labelled."
            else:
                found.spans[place], place_of[span[1]] = Mark(*whole, span[2]), place
        elif not (_RELATION.fullmatch(line) or _LINK.fullmatch(line) or _OTHER.match(line)):
            found.unread[place] = f"{line[:80]!r} is no annotation. One looks like T1<TAB>PER 0 3<TAB>Ada."
    ids = {line.partition("\t")[0] for place, line in enumerate(lines) if place not in found.unread}
    for place, line in enumerate(lines):
        if relation := _RELATION.fullmatch(line):
            if unknown := {relation[3], relation[4]} - ids:
                found.unread[place] = f"the relation ends on {min(unknown)}, which is missing or invalid. Remove it."
            elif relation[3] in place_of and relation[4] in place_of:
                head, tail = (found.spans[place_of[relation[end]]] for end in (3, 4))
                found.arrows[place] = Arrow(head[:2], tail[:2], relation[2])
        elif (link := _LINK.fullmatch(line)) and link[2] in place_of and not found.spans[place_of[link[2]]].entity:
            entity = link[4] if link[3].startswith(OWN_LINKS) and link[4] else link[3]
            found.spans[place_of[link[2]]], found.links[place] = (
                found.spans[place_of[link[2]]]._replace(entity=entity),
                link[2],
            )
    return found


def _extent(arrow: Arrow) -> Characters:
    return min(arrow.head[0], arrow.tail[0]), max(arrow.head[1], arrow.tail[1])


def _segments(text: str, labelled: list[Characters]) -> list[Characters]:
    segments: list[Characters] = []
    for start, end in sorted([*(line.span() for line in re.finditer(r"[^\s\ufeff](?:[^\r\n]*\S)?", text)), *labelled]):
        if segments and start < segments[-1][1]:
            segments[-1] = (segments[-1][0], max(end, segments[-1][1]))
        elif segments and not text[start:end].strip():  # a label on nothing
            segments[-1] = (segments[-1][0], end)
        else:
            segments.append((start, end))
    return segments
