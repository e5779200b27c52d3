"""Sentences, documents and questions as the rows of a table."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

import msgspec

from ..knowledge import Document
from ..question import Question
from ..sentence import Sentence
from .source import Source
from .tables import find_header, is_table, rows_under

NAME = "csv"
_TEXT, _QUESTION, _ANSWERS = ("text", "sentence"), ("question", "claim"), ("answers", "answer")


def recognises_sentences(source: Source) -> bool:
    return is_table(source, lambda keys: _has(_TEXT)(keys) and not _has(("title", *_QUESTION))(keys))


def recognises_documents(source: Source) -> bool:
    return is_table(source, lambda keys: {"title", "text"} <= set(keys) and not _has(_QUESTION)(keys))


def recognises_questions(source: Source) -> bool:
    return is_table(source, _has(_QUESTION))


def read_sentences(source: Source) -> Iterator[Sentence]:
    for own, others in _records(source, _TEXT, ("id",)):
        text = next(own[key] for key in _TEXT if key in own)
        yield Sentence(text, id=own.get("id") or None, extras={NAME: others} if others else {})


def read_documents(source: Source) -> Iterator[Document]:
    for own, others in _records(source, ("text",), ("title",)):
        yield Document(own.get("title", ""), own["text"], extras=others)


def read_questions(source: Source) -> Iterator[Question]:
    for own, others in _records(source, _QUESTION, ("id", "type", "topic_entity", *_ANSWERS)):
        yield Question(
            own.get("question") or own["claim"],
            own.get("id") or None,
            _listed(own.get("answers") or own.get("answer", "")),
            topic_entities=_listed(own.get("topic_entity", "")),
            kind=own.get("type") or None,
            is_claim="claim" in own,
            extras=others,
        )


def _has(names: Collection[str]) -> Callable[[list[str]], bool]:
    return lambda keys: any(name in keys for name in names)


def _records(source: Source, needed: tuple[str, ...], known: tuple[str, ...]) -> Iterator[tuple[dict[str, str], str]]:
    """Each row's known cells, among them one of those `needed`, and its other cells as JSON."""
    if not source.sample:
        return
    if not (header := find_header(source, _has(needed))):
        raise source.error(1, f"no column is named {' or '.join(needed)}. Put a row of names above the others.")
    main = next(name for name in needed if name in header.keys)
    places = {key: header.keys.index(key) for key in (main, *known) if key in header.keys}
    for number, cells in rows_under(source, header):
        others = {
            name if name and header.names.index(name) == place else f"column {place + 1}": cell
            for place, (name, cell) in enumerate(zip(header.names, cells, strict=True))
            if cell and place not in places.values()
        }
        if cells[places[main]]:
            yield {key: cells[n] for key, n in places.items()}, msgspec.json.encode(others).decode() if others else ""
        else:
            source.report(number, f"its {main} is empty. Fill it in, or remove the row.")


def _listed(cell: str) -> tuple[str, ...]:
    """As JSON, or with | between them. A comma or a semicolon may be part of a name."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(cell, type=tuple[str, ...])
    return tuple(filter(None, map(str.strip, cell.split("|"))))
