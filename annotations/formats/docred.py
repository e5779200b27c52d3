"""DocRED's documents, sentence by sentence."""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from ..labels import WIKIDATA_RELATIONS
from ..sentence import Layer, Sentence, sentence_from_words
from .json_records import first_keys, read_records
from .source import Source
from .standoff import Arrow, Mark, marked_sentence

_EXAMPLE = '{"title": "Ada", "sents": [["Ada", "left"]], "vertexSet": [[{"sent_id": 0, "pos": [0, 1], "type": "PER"}]]}'


class _Mention(Struct):
    sent_id: int
    pos: tuple[int, int]
    type: str


class _Label(Struct):
    h: int
    t: int
    r: str
    evidence: list[int] = []


class _Document(Struct):
    sents: list[list[str]]
    vertexSet: list[list[_Mention]]
    title: str = ""
    labels: list[_Label] | None = None


def recognises(source: Source) -> bool:
    return {"sents", "vertexSet"} <= first_keys(source)


def read(source: Source) -> Iterator[Sentence]:
    return chain.from_iterable(read_records(source, _Document, lambda one: _sentences(source, one), _EXAMPLE))


def _sentences(source: Source, document: _Document) -> list[Sentence]:
    """A relation goes to the sentences that mention both its ends: to those among its evidence, if there are any."""
    plain = [sentence_from_words(words) for words in document.sents]
    marks: list[dict[int, list[Mark]]] = [{} for _ in plain]  # by entity
    for entity, mentions in enumerate(document.vertexSet):
        for one in mentions:
            tokens = plain[one.sent_id].tokens if 0 <= one.sent_id < len(plain) else ()
            if not 0 <= one.pos[0] < one.pos[1] <= len(tokens):
                raise ValueError(f"the mention {list(one.pos)} does not fit sentence {one.sent_id}")
            mark = Mark(tokens[one.pos[0]].start, tokens[one.pos[1] - 1].end, one.type)
            marks[one.sent_id].setdefault(entity, []).append(mark)
    arrows: list[list[Arrow]] = [[] for _ in plain]
    for label in document.labels or ():
        if not all(0 <= end < len(document.vertexSet) for end in (label.h, label.t)):
            raise ValueError(f"a relation joins the entities {label.h} and {label.t}, of {len(document.vertexSet)}")
        shared = sorted({one.sent_id for one in document.vertexSet[label.h] if label.t in marks[one.sent_id]})
        source.losses["relations whose ends share no sentence"] += not shared
        for number in [number for number in shared if number in label.evidence] or shared:
            pairs = ((head, tail) for head in marks[number][label.h] for tail in marks[number][label.t])
            head, tail = min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start))
            arrows[number].append(Arrow(head[:2], tail[:2], WIKIDATA_RELATIONS.get(label.r, label.r)))
    source.losses["chains of coreferent mentions"] += sum(len(mentions) > 1 for mentions in document.vertexSet)
    confirmed: list[Layer] = ["entities"] if document.labels is None else ["entities", "relations"]
    return [
        replace(
            marked_sentence(
                source, one.text, [*chain(*own.values())], drawn, confirmed, [(t.start, t.end) for t in one.tokens]
            ),
            id=f"{document.title}-{number}",
            document=document.title or None,
        )
        for number, (one, own, drawn) in enumerate(zip(plain, marks, arrows, strict=True))
        if one.text.strip()
    ]
