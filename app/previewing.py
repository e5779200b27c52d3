"""The first records of a file, as rows of a table."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..annotations import Document, Fact, Question, Sentence
from ..annotations.formats import Kind, Problems, open_records

ROWS, CELL_LENGTH = 8, 300


class Preview(NamedTuple):
    kind: Kind
    format: str
    rows: list[dict[str, str]]
    problems: list[str]  # up to the last of those rows


def preview(path: Path, kind: Kind | None, format: str | None, encoding: str, language: str) -> Preview:
    problems = Problems(are_skipped=True)
    opened = open_records(path, kind, format, encoding, language, problems)
    rows = [{name: cell[:CELL_LENGTH] for name, cell in _row(one).items()} for one in islice(opened.records, ROWS)]
    used = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    return Preview(opened.kind, opened.format, [{name: row[name] for name in used} for row in rows], problems.messages)


def _row(record: Fact | Document | Question | Sentence) -> dict[str, str]:
    match record:
        case Fact():
            return {"Head": record.head, "Relation": record.relation, "Tail": record.tail}
        case Document():
            return {"Title": record.title, "Text": record.text}
        case Question():
            return {"Question": record.text, "Answers": "; ".join(record.answers)}
    said = record.text_of
    return {
        "Text": record.text,
        "Entities": "; ".join(f"{said(span.range)} ({span.label})" for span in record.entities),
        "Relations": "; ".join(f"{said(one.head)} → {said(one.tail)} ({one.label})" for one in record.relations),
        "POS": " ".join(token.pos for token in record.tokens if token.pos),
        "Dependencies": " ".join(token.dependency for token in record.tokens if token.dependency),
        "Constituents": " ".join(span.label for span in record.constituents),
    }
