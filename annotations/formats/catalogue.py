"""Every format, and how one is chosen for a file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from ..errors import HoplensError
from . import (
    conllu_reader,
    conllu_writer,
    document_json,
    fact_table,
    fever_pages,
    metaqa,
    musique,
    nsm,
    ntriples,
    plain_text,
    prose,
    question_json,
    sentence_json,
    web_snippets,
)
from .json_records import json_lines
from .source import Source, format_suffix

Kind = Literal["facts", "documents", "questions", "sentences"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Reader:
    kind: Kind
    names: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Any]]
    last_resort: bool = False  # it would take nearly any file, so it yields to the others
    decisive: bool = False  # what it recognises is its own, though looser readers would take it too
    needs_kind: bool = False  # its files are taken for another kind unless this one is named


@dataclass(frozen=True)
class Writer:
    kind: Kind
    name: str  # also the suffix of its files
    write: Callable[[Iterable[Any], Counter[str]], Iterator[str]]
    needs_tokens: bool = False


READERS = (
    Reader("sentences", ("conllu",), conllu_reader.recognises, conllu_reader.read),
    Reader("sentences", ("jsonl",), sentence_json.recognises, sentence_json.read),
    Reader("sentences", ("text",), plain_text.recognises, plain_text.read, last_resort=True),
    Reader("facts", ("tsv", "csv"), fact_table.recognises, fact_table.read),
    Reader("facts", ("metaqa",), metaqa.recognises_facts, metaqa.read_facts),
    Reader("facts", ("nt",), ntriples.recognises, ntriples.read),
    Reader("documents", ("jsonl",), document_json.recognises, document_json.read),
    Reader("documents", ("cwq-snippets",), web_snippets.recognises, web_snippets.read),
    Reader("documents", ("markdown",), prose.recognises_markdown, prose.read_markdown, decisive=True),
    Reader("documents", ("text",), plain_text.recognises, prose.read_text, last_resort=True, needs_kind=True),
    Reader("documents", ("fever-pages",), fever_pages.recognises_pages, fever_pages.read_pages, decisive=True),
    Reader("documents", ("fever-sentences",), fever_pages.recognises_rows, fever_pages.read_rows, decisive=True),
    Reader("questions", ("jsonl", "hotpotqa", "2wiki", "cwq", "fever"), question_json.recognises, question_json.read),
    Reader("questions", ("musique",), musique.recognises, musique.read, decisive=True),
    Reader("questions", ("metaqa",), metaqa.recognises_questions, metaqa.read_questions),
    Reader("questions", ("nsm",), nsm.recognises, nsm.read),
)
WRITERS = (
    Writer("sentences", "jsonl", json_lines),
    Writer("sentences", "conllu", conllu_writer.write, needs_tokens=True),
    Writer("facts", "tsv", fact_table.write),
    Writer("documents", "jsonl", json_lines),
    Writer("questions", "jsonl", question_json.write),
)


def choose_reader(source: Source, kind: Kind | None = None, format: str | None = None) -> Reader:
    """The one reader that fits what the user said and what the file holds."""
    of_kind = [reader for reader in READERS if kind == reader.kind or not (kind or reader.needs_kind)]
    allowed = [reader for reader in of_kind if format is None or format in reader.names]
    if not allowed:
        raise HoplensError(f"{format!r} is not a format of {kind or 'any kind'}. Choose from: {_choices(of_kind)}.")
    if len(allowed) == 1:
        return allowed[0]
    if not source.opening and not source.sample:
        if kind:
            return allowed[0]  # any reader finds nothing in it
        raise source.error(None, "the file is empty.")
    if decided := next((reader for reader in allowed if reader.decisive and reader.recognises(source)), None):
        return decided
    recognised = [reader for reader in allowed if reader.recognises(source)]
    fitting = [reader for reader in recognised if not reader.last_resort]
    if not fitting and (kind or not plain_text.may_be_a_table(source)):
        fitting = recognised
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise source.error(None, f"it fits several formats. Say which it is: {_choices(fitting)}.")
    start = source.opening.partition("\n")[0][:60]
    problem = f"a file that starts with {start!r} is not recognised as {kind or 'any kind of data'}"
    raise source.error(None, f"{problem}. Say which it is: {_choices(allowed)}.")


def choose_writer(path: Path, kind: Kind, format: str | None = None) -> Writer:
    writers = {writer.name: writer for writer in WRITERS if writer.kind == kind}
    name = format or format_suffix(path).removeprefix(".")
    if name not in writers:
        suffixes = " or ".join(f".{known}" for known in writers)
        others = ", ".join(writer.kind for writer in WRITERS if writer.name == name)
        hint = f" ({name} is for {others}: see --as)" if others else ""
        raise HoplensError(f"{path}: {kind} cannot be written as {name!r}{hint}. Name a {suffixes} file.")
    return writers[name]


def _choices(readers: list[Reader]) -> str:
    if len({reader.kind for reader in readers}) == 1:
        return ", ".join(f"--format {reader.names[0]}" for reader in readers)
    return ", ".join(f"--as {reader.kind} --format {reader.names[0]}" for reader in readers)
