"""Writes a folder for brat. A document that was read from brat gets its own text, ids, events and notes back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

import msgspec

from ..sentence import Sentence
from .brat_reader import NAME, OWN_LINKS, parse
from .losses import LINKS, TEXT, count_unheld
from .originals import matched
from .standoff import Arrow, Mark, arrows_of, marks_of

LOOSE_SENTENCES = 100  # of no document, to a file
_REFERENCE = re.compile(r"(?<=[\s:])[TER]\d+\b")


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    names: set[str] = set()
    entities: dict[str, None] = {}
    relations: dict[str, None] = {}
    for document in _documents(sentences):
        stem = re.sub(r"[^\w.-]+", "_", document[0].document or "sentences").strip("._")[:100] or "document"
        name = next(n for n in (f"{stem}-{k}" if k > 1 else stem for k in count(1)) if n.casefold() not in names)
        names.add(name.casefold())
        text, old, starts = _placed(document)
        marks, arrows = [], []
        for sentence, shift in zip(document, starts, strict=True):
            count_unheld(sentence, losses, NAME, ("entities", "relations", TEXT, LINKS))
            marks += [
                m._replace(start=m.start + shift, end=m.end + shift, label=_name(m.label, losses))
                for m in marks_of(sentence)
            ]
            for head, tail, label, _ in arrows_of(sentence, losses):
                arrows.append(
                    Arrow((head[0] + shift, head[1] + shift), (tail[0] + shift, tail[1] + shift), _name(label, losses))
                )
        entities |= dict.fromkeys(mark.label for mark in marks)
        relations |= dict.fromkeys(f"{arrow.label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for arrow in arrows)
        yield f"{name}.txt", text
        yield f"{name}.ann", "".join(f"{line}\n" for line in _lines(text, marks, arrows, old, losses))
    overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    yield (
        "annotation.conf",
        "\n".join(("[entities]", *entities, "[relations]", overlap, *relations, "[events]", "[attributes]", "")),
    )


def _documents(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    held: list[Sentence] = []
    for sentence in sentences:
        is_full = sentence.document is None and len(held) == LOOSE_SENTENCES
        if held and (is_full or sentence.document != held[0].document or NAME in sentence.extras):
            yield held
            held = []
        held.append(sentence)
    if held:
        yield held


def _placed(document: Sequence[Sentence]) -> tuple[str, list[str], list[int]]:
    """The text, the lines that it was read with, and where each sentence starts."""
    with suppress(msgspec.DecodeError, KeyError, ValueError):
        text, old = msgspec.json.decode(document[0].extras[NAME], type=tuple[str, list[str]])
        starts, at = [], 0
        for sentence in document:
            # Merging puts one space where the text may have a line break. It finds the sentence only if as long.
            found = re.compile(r"\s".join(map(re.escape, re.split(r"\s", sentence.text)))).search(text, at)
            if not found:
                raise ValueError
            starts.append(found.start())
            at = found.end()
        return text, old, starts
    starts = [0]
    for sentence in document:
        starts.append(starts[-1] + len(sentence.text) + 1)
    return "".join(f"{sentence.text}\n" for sentence in document), [], starts[:-1]


def _lines(text: str, marks: list[Mark], arrows: list[Arrow], old: list[str], losses: Counter[str]) -> list[str]:
    were, ids = parse(text, old), [line.partition("\t")[0] for line in old]
    read = were.spans.keys() | were.arrows.keys() | were.links.keys()
    lines = {place: line for place, line in enumerate(old) if place not in read}
    taken, places = set(ids), count(len(old))
    fresh = {kind: (name for name in map(f"{kind}{{}}".format, count(1)) if name not in taken) for kind in "TRN"}
    link_of, id_at = {span: place for place, span in were.links.items()}, {}
    originals = matched(
        [(m[:2], m.label) for m in marks], (((m[:2], m.label), place) for place, m in were.spans.items())
    )
    for mark, place in zip(marks, originals, strict=True):
        name = next(fresh["T"]) if place is None else ids[place]
        id_at.setdefault(mark[:2], name)
        if place is None:
            parts = list(
                re.compile(r"[^\r\n]+").finditer(text, mark.start, mark.end)
            )  # a span may not hold a line break
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            lines[next(places)] = f"{name}\t{mark.label} {offsets}\t{' '.join(part[0] for part in parts)}"
        else:
            lines[place] = _relabelled(old[place], mark.label)
        if place is not None and mark.entity and mark.entity == were.spans[place].entity:
            lines[link_of[name]] = old[link_of[name]]
        elif mark.entity:
            entity = " ".join(mark.entity.split())
            lines[next(places)] = (
                f"{next(fresh['N'])}\tReference {name} {OWN_LINKS}{entity.replace(' ', '_')}\t{entity}"
            )
    originals = matched(
        [(a[:2], a.label) for a in arrows], (((a[:2], a.label), place) for place, a in were.arrows.items())
    )
    for arrow, place in zip(arrows, originals, strict=True):
        if place is None:
            lines[next(places)] = f"{next(fresh['R'])}\t{arrow.label} Arg1:{id_at[arrow.head]} Arg2:{id_at[arrow.tail]}"
        else:
            lines[place] = _relabelled(old[place], arrow.label)
    return _without_orphans([line for _, line in sorted(lines.items())], losses)


def _without_orphans(lines: list[str], losses: Counter[str]) -> list[str]:
    while True:
        ids = {line.partition("\t")[0] for line in lines}
        kept = [line for line in lines if line[0] == "T" or ids.issuperset(_REFERENCE.findall(line.split("\t")[1]))]
        if len(kept) == len(lines):
            return lines
        losses["events, attributes and notes of spans that were removed or moved"] += len(lines) - len(kept)
        lines = kept


def _relabelled(line: str, label: str) -> str:
    name, _, rest = line.partition("\t")
    return f"{name}\t{label} {rest.partition(' ')[2]}"


def _name(label: str, losses: Counter[str]) -> str:
    pieces = label.split()
    losses["spaces within labels, written as _"] += len(pieces) > 1
    return "_".join(pieces)
