"""WebAnno TSV 3, which INCEpTION exports too."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from ..sentence import ROOT, Layer, Sentence
from ..validation import tree_problem
from .source import Source
from .standoff import Arrow, Characters, Mark, code_points, marked_sentence

_ROW = re.compile(r"(\d+-\d+)(\.\d+)?\t(\d{1,9})-(\d{1,9})\t")
_VALUE = re.compile(r"((?:\\.|[^|\[\\])*+)(?:\[(\d+)(?:_(\d+))?\])?(?:\||$)")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_LABELLING = ("coarseValue", "value", "PosValue", "DependencyType")  # the features that name a label, best first
_TOKEN_LAYERS = ("Lemma", "Stem", "MorphologicalFeatures", "SurfaceForm", "TokenForm")


class _Layer(NamedTuple):
    kind: str  # SP for spans, RL for relations, CH for chains
    name: str
    features: dict[str, int]  # each one's column
    columns: range


@dataclass
class _Sentence:
    line: int
    id: str | None
    text: str
    start: int = -1  # in the document, in UTF-16
    tokens: dict[str, Characters] = field(default_factory=dict)  # by id
    rows: list[tuple[str, Characters, list[str]]] = field(default_factory=list)


def recognises(source: Source) -> bool:
    return source.opening.startswith("#FORMAT=WebAnno TSV")


def read(source: Source) -> Iterator[Sentence]:
    if not source.opening.startswith("#FORMAT=WebAnno TSV 3"):
        raise source.error(1, "this is not WebAnno TSV 3, whose first line says so. Export it as version 3.")
    layers: list[_Layer] = []
    for first, lines in source.blocks():
        for line in lines:
            if line.startswith("#T_"):
                layers.append(_layer(line, layers[-1].columns.stop if layers else 0))
        if any(not line.startswith(("#FORMAT", "#T_")) for line in lines):
            try:
                yield _labelled(source, _sentence(first, lines, layers), layers)
            except _LineError as error:
                source.report(error.line, f"{error}. Export the document again.")
            except ValueError as error:
                source.report(first, f"{error}. Export the document again.")


class _LineError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def _layer(line: str, first: int) -> _Layer:
    name, *features = line.rstrip().partition("=")[2].split("|")
    features = features or [""]
    return _Layer(
        line[3:5],
        name.rpartition(".")[2],
        {f: first + n for n, f in enumerate(features)},
        range(first, first + len(features)),
    )


def _sentence(first: int, lines: list[str], layers: list[_Layer]) -> _Sentence:
    text = "\n".join(_unescaped(line.removeprefix("#Text=")) for line in lines if line.startswith("#Text="))
    identifier = next((line.partition("=")[2] for line in lines if line.startswith("#Sentence.id=")), None)
    sentence, width = _Sentence(first, identifier, text), layers[-1].columns.stop if layers else 0
    is_plain = len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text)
    for number, line in enumerate(lines, first):
        if line.startswith("#"):
            continue
        row, cells = _ROW.match(line), line.split("\t")
        if not row or len(cells) < 3 + width:
            raise _LineError(number, f"{line[:80]!r} is not a token with {width} columns of labels")
        sentence.start = int(row[3]) if sentence.start < 0 else sentence.start
        start, end = (
            units if is_plain else code_points(text, units) for units in (int(row[n]) - sentence.start for n in (3, 4))
        )
        if not row[2]:
            if text[start:end].split() != _unescaped(cells[2]).split():
                raise _LineError(
                    number, f"the text has {text[start:end][:60]!r} where the token {cells[2][:60]!r} should be"
                )
            sentence.tokens[row[1]] = start, end
        sentence.rows.append((cells[0], (start, end), cells[3:]))
    return sentence


def _labelled(source: Source, given: _Sentence, layers: list[_Layer]) -> Sentence:
    """A span that runs on into the next sentence is divided."""
    marks: dict[tuple[str, str], Mark] = {}  # by layer, and by number or row
    tags: dict[int, str] = {}
    arcs: dict[int, tuple[str, str]] = {}
    pointers = []
    for layer in layers:
        for row, (start, end), cells in given.rows:
            for key, values in _annotations(layer, cells):
                named = [
                    values[name] for name in (*_LABELLING, *layer.features) if values.get(name) and name != "identifier"
                ]
                base = next((value for name, value in values.items() if name.startswith("BT_")), "")
                label = next((value for value in named if value is not base), layer.name)
                if layer.kind == "CH" or layer.name in _TOKEN_LAYERS:
                    source.losses[f"labels of the layer {layer.name}"] += 1
                    continue
                source.losses["values of further features"] += max(0, len(set(named)) - 1 - bool(base))
                if layer.name == "POS":
                    tags[start] = label
                elif layer.name == "Dependency":
                    arcs[start] = base, label
                elif layer.kind == "RL":
                    pointers.append((layer, base, row, key, label))
                else:
                    old = marks.get(place := (layer.name, key or row)) or Mark(
                        start, end, label, values.get("identifier") or None
                    )
                    marks[place] = old._replace(start=min(start, old.start), end=max(end, old.end))
    arrows = []
    for layer, head, tail, key, label in pointers:
        base = next(name for name in layer.features if name.startswith("BT_")).rpartition(".")[2] if head else ""
        numbers = [number.lstrip("0") for number in key.split("_")] if "_" in key else ["", ""]
        ends = [marks.get((base, number or row)) for number, row in zip(numbers, (head, tail), strict=True)]
        if ends[0] and ends[1]:
            arrows.append(Arrow(ends[0][:2], ends[1][:2], label))
        else:
            source.losses["relations between sentences, or between labels that are not kept"] += 1
    kinds = {layer.kind for layer in layers if layer.name not in ("POS", "Dependency", *_TOKEN_LAYERS)}
    kind_of: dict[Layer, str] = {"entities": "SP", "relations": "RL"}
    confirmed: list[Layer] = [layer for layer, kind in kind_of.items() if kind in kinds]
    clipped = [
        mark._replace(start=max(0, mark.start), end=min(len(given.text), max(0, mark.end))) for mark in marks.values()
    ]
    sentence = marked_sentence(source, given.text, clipped, arrows, confirmed, list(given.tokens.values()))
    return replace(_with_syntax(source, sentence, given, tags, arcs), id=given.id, document=source.path.name)


def _with_syntax(
    source: Source, sentence: Sentence, given: _Sentence, tags: dict[int, str], arcs: dict[int, tuple[str, str]]
) -> Sentence:
    starts, tokens = [token.start for token in sentence.tokens], []
    for index, token in enumerate(sentence.tokens):
        head_id, label = arcs.get(token.start, ("", None))
        head = bisect_right(starts, given.tokens[head_id][0]) - 1 if head_id in given.tokens else None
        label = None if head is None else "root" if label == "ROOT" else label
        tokens.append(replace(token, pos=tags.get(token.start), head=ROOT if head == index else head, dependency=label))
    source.losses["dependencies between sentences"] += len(arcs) - sum(token.head is not None for token in tokens)
    is_whole: dict[Layer, bool] = {
        "pos": all(token.pos for token in tokens),
        "dependencies": all(token.head is not None for token in tokens) and not tree_problem(tokens),
    }
    confirmed = (*sentence.confirmed, *(layer for layer, whole in is_whole.items() if whole and tokens))
    return replace(sentence, tokens=tuple(tokens), confirmed=confirmed)


def _annotations(layer: _Layer, cells: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Those stacked on a row: each one's number, and its features. A slot's two columns are left out."""
    slots = {column + n for name, column in layer.features.items() if name.startswith("ROLE_") for n in (0, 1)}
    columns = {name: cells[column] for name, column in layer.features.items() if column not in slots}
    if all(cells[column] == "_" for column in layer.columns):
        return
    if layer.kind == "CH" or not columns:
        yield "", {}
        return
    stacks = {name: [part for part in _VALUE.finditer(cell) if part[0]] for name, cell in columns.items()}
    for place in range(max(map(len, stacks.values()))):
        parts = {name: stack[place] for name, stack in stacks.items() if place < len(stack)}
        key = next(("_".join(filter(None, part.groups()[1:])) for part in parts.values() if part[2]), "")
        yield key, {name: _unescaped(part[1]) for name, part in parts.items() if part[1] not in ("*", "_")}


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
