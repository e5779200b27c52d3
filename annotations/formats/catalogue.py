"""Every format, and how one is chosen for a file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from ..errors import HoplensError
from . import (
    brackets,
    brat_reader,
    brat_writer,
    conll_columns,
    conllu_reader,
    conllu_writer,
    docbin,
    doccano,
    docred,
    document_json,
    entity_table,
    fact_table,
    fever_pages,
    label_studio,
    metaqa,
    musique,
    nsm,
    plain_text,
    prodigy,
    prose,
    question_json,
    rdf,
    sentence_json,
    spacy_json,
    text_tables,
    web_snippets,
    webanno,
    webqsp,
)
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
    by_name: bool = False  # it is recognised without being read, as it may be empty or no text
    needs_kind: bool = False  # its files are taken for another kind unless this one is named


@dataclass(frozen=True)
class Writer:
    kind: Kind
    name: str
    suffixes: tuple[str, ...]  # that choose it, the usual one first
    write: Callable[[Iterable[Any], Counter[str]], Iterator[Any]]  # text or bytes; for a folder, names with their texts
    needs_tokens: bool = False
    is_folder: bool = False


READERS = (
    Reader("sentences", ("docbin", "spacy"), docbin.recognises, docbin.read, by_name=True),
    Reader("sentences", ("brat",), brat_reader.recognises, brat_reader.read, by_name=True),
    Reader("sentences", ("webanno",), webanno.recognises, webanno.read, decisive=True),
    Reader("sentences", ("ptb",), brackets.recognises, brackets.read, decisive=True),
    Reader(
        "sentences", ("conll", "iob1", "iob2", "bilou"), conll_columns.recognises, conll_columns.read, decisive=True
    ),
    Reader("sentences", ("label-studio",), label_studio.recognises, label_studio.read, decisive=True),
    Reader("sentences", ("prodigy",), prodigy.recognises, prodigy.read, decisive=True),
    Reader("sentences", ("doccano",), doccano.recognises, doccano.read, decisive=True),
    Reader("sentences", ("docred",), docred.recognises, docred.read),
    Reader("sentences", ("spacy-json",), spacy_json.recognises, spacy_json.read),
    Reader("sentences", ("csv", "tsv"), text_tables.recognises_sentences, text_tables.read_sentences, decisive=True),
    Reader("sentences", ("conllu",), conllu_reader.recognises, conllu_reader.read),
    Reader("sentences", ("jsonl",), sentence_json.recognises, sentence_json.read),
    Reader("sentences", ("text",), plain_text.recognises, plain_text.read, last_resort=True),
    Reader("facts", ("tsv", "csv"), fact_table.recognises, fact_table.read),
    Reader("facts", ("metaqa",), metaqa.recognises_facts, metaqa.read_facts),
    Reader("facts", ("table",), fact_table.is_entity_table, entity_table.read),
    Reader("facts", ("nt",), rdf.recognises_ntriples, rdf.read_ntriples, decisive=True),
    Reader("facts", ("turtle", "ttl"), rdf.recognises_turtle, rdf.read_turtle, decisive=True),
    Reader("documents", ("csv", "tsv"), text_tables.recognises_documents, text_tables.read_documents, decisive=True),
    Reader("documents", ("jsonl",), document_json.recognises, document_json.read),
    Reader("documents", ("cwq-snippets",), web_snippets.recognises, web_snippets.read),
    Reader("documents", ("markdown",), prose.recognises_markdown, prose.read_markdown, decisive=True),
    Reader("documents", ("text",), plain_text.recognises, prose.read_text, last_resort=True, needs_kind=True),
    Reader("documents", ("fever-pages",), fever_pages.recognises_pages, fever_pages.read_pages, decisive=True),
    Reader("documents", ("fever-sentences",), fever_pages.recognises_rows, fever_pages.read_rows, decisive=True),
    Reader("questions", ("jsonl", "hotpotqa", "2wiki", "cwq", "fever"), question_json.recognises, question_json.read),
    Reader("questions", ("csv", "tsv"), text_tables.recognises_questions, text_tables.read_questions, decisive=True),
    Reader("questions", ("webqsp",), webqsp.recognises, webqsp.read),
    Reader("questions", ("musique",), musique.recognises, musique.read, decisive=True),
    Reader("questions", ("metaqa",), metaqa.recognises_questions, metaqa.read_questions),
    Reader("questions", ("nsm",), nsm.recognises, nsm.read),
)
WRITERS = (
    Writer("sentences", "jsonl", (".jsonl",), sentence_json.write),
    Writer("sentences", "conllu", (".conllu",), conllu_writer.write, needs_tokens=True),
    Writer("sentences", "conll", conll_columns.SUFFIXES[:2], conll_columns.write, needs_tokens=True),
    Writer("sentences", "iob1", (), partial(conll_columns.write, scheme="iob1"), needs_tokens=True),
    Writer("sentences", "iob2", (".iob2", ".bio"), partial(conll_columns.write, scheme="iob2"), needs_tokens=True),
    Writer("sentences", "bilou", (".bilou",), partial(conll_columns.write, scheme="bilou"), needs_tokens=True),
    Writer("sentences", "ptb", brackets.SUFFIXES[:2], brackets.write, needs_tokens=True),
    Writer("sentences", "brat", (), brat_writer.write, is_folder=True),
    Writer("sentences", "docbin", (".spacy",), docbin.write, needs_tokens=True),
    Writer("sentences", "label-studio", (".json",), label_studio.write),
    Writer("sentences", "doccano", (), doccano.write),
    Writer("facts", "tsv", (".tsv",), fact_table.write),
    Writer("facts", "nt", (".nt",), rdf.write),
    Writer("documents", "jsonl", (".jsonl",), document_json.write),
    Writer("questions", "jsonl", (".jsonl",), question_json.write),
    Writer("questions", "hotpotqa", (".json",), question_json.write_hotpotqa),
)


def choose_reader(source: Source, kind: Kind | None = None, format: str | None = None) -> Reader:
    """The one reader that fits what the user said and what the file holds."""
    of_kind = [reader for reader in READERS if kind == reader.kind or not (kind or reader.needs_kind)]
    allowed = [reader for reader in of_kind if format is None or format in reader.names]
    if not allowed:
        raise HoplensError(f"{format!r} is not a format of {kind or 'any kind'}. Choose from: {_choices(of_kind)}.")
    if len(allowed) == 1:
        return allowed[0]
    if unread := next((reader for reader in allowed if reader.by_name and reader.recognises(source)), None):
        return unread
    if not source.opening and not source.sample:
        named = (
            reader
            for reader in allowed
            if format_suffix(source.path) in (".conllu", ".nt", ".ttl") and reader.recognises(source)
        )
        if reader := next(named, None) or (kind and next((r for r in allowed if r.names[0] in ("jsonl", "tsv")), None)):
            return reader  # it finds nothing there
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
    suffix = format_suffix(path)
    fitting = [writer for writer in WRITERS if (writer.name == format if format else suffix in writer.suffixes)]
    if own := next((writer for writer in fitting if writer.kind == kind), None):
        return own
    name, writers = format or suffix.removeprefix("."), [writer for writer in WRITERS if writer.kind == kind]
    hint = f" ({name} is for {', '.join(writer.kind for writer in fitting)}: see --as)" if fitting else ""
    suffixes = ", ".join(writer.suffixes[0] for writer in writers if writer.suffixes)
    remedy = f"End the name in {suffixes}, or give --format: {', '.join(writer.name for writer in writers)}."
    raise HoplensError(f"{path}: {kind} cannot be written as {name!r}{hint}. {remedy}")


def _choices(readers: list[Reader]) -> str:
    if len({reader.kind for reader in readers}) == 1:
        return ", ".join(f"--format {reader.names[0]}" for reader in readers)
    return ", ".join(f"--as {reader.kind} --format {reader.names[0]}" for reader in readers)
