"""Questions with a subgraph each, as NSM and ReaRev distribute them. Numbers in it are lines of two lists beside it."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ..identifiers import FREEBASE, as_id
from ..knowledge import LABEL, Fact
from ..question import Question
from .json_records import first_keys, read_records
from .source import Source

_EXAMPLE = '{"id": "q1", "question": "…", "entities": [0], "answers": [], "subgraph": {"tuples": [[0, 0, 1]]}}'
_NO_NAME = ("", "None")


class _Answer(Struct):
    kb_id: str
    text: str | None = None


class _Subgraph(Struct):
    tuples: list[tuple[int, int, int]]


class _Record(Struct):
    id: str
    question: str
    entities: list[int]
    subgraph: _Subgraph
    answers: list[_Answer] = []


def recognises(source: Source) -> bool:
    return {"question", "subgraph"} <= first_keys(source)


def read(source: Source) -> Iterator[Question]:
    rows = [line.partition("\t") for line in _listed(source, "entity_name.txt", "entities.txt")]
    entities = [as_id(entity) for entity, _, _ in rows]
    relations = [f"{FREEBASE}{relation}>" for relation in _listed(source, "relations.txt")]

    def question(record: _Record) -> Question:
        used = {*record.entities, *(end for head, _, tail in record.subgraph.tuples for end in (head, tail))}
        for numbers, listed in ((used, entities), ({triple[1] for triple in record.subgraph.tuples}, relations)):
            if beyond := [number for number in numbers if not 0 <= number < len(listed)]:
                raise ValueError(f"{min(beyond)} is not a line of the lists of entities and relations beside the file")
        facts = [Fact(entities[head], relations[link], entities[tail]) for head, link, tail in record.subgraph.tuples]
        facts += [Fact(entities[n], LABEL, rows[n][2]) for n in sorted(used) if rows[n][2] not in _NO_NAME]
        return Question(
            record.question,
            record.id,
            tuple(answer.text or answer.kb_id for answer in record.answers),
            topic_entities=tuple(entities[number] for number in record.entities),
            answer_ids=tuple(as_id(answer.kb_id) for answer in record.answers),
            facts=tuple(facts),
        )

    return read_records(source, _Record, question, _EXAMPLE)


def _listed(source: Source, *names: str) -> list[str]:
    paths = (source.path.with_name(name + suffix) for name in names for suffix in ("", ".gz"))
    path = next(filter(Path.is_file, paths), None)
    if path is None:
        raise source.error(None, f"its numbers refer to {' or '.join(names)}. Put that in the same folder.")
    return [line for _, line in Source(path, source.encoding).lines()]
