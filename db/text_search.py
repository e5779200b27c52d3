"""Full-text search over documents' sentences.

Both the index and the queries are made of `name_key` words, so nothing that a user types can be query syntax.
"""

from collections.abc import Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, func, insert, select

from ..annotations import Document, DocumentSentence, name_key
from ..annotations.knowledge import NEAR
from .knowledge_tables import document_sentences, documents, sentence_index

# Ranking costs time for each sentence found, and for each sentence that a ranked word occurs in.
RARE = 2_000  # a word in at most this many sentences finds them
COMMON = 20_000  # a word in more than this many does not even rank them

_SENTENCES = select(documents.c.id, document_sentences.c.position, documents.c.title, document_sentences.c.text)
_SENTENCES = _SENTENCES.join_from(document_sentences, documents)
_MATCHES = select(sentence_index.c.rowid).where(sentence_index.c.sentence_index.match(bindparam("query")))
_FREQUENCY = select(func.count()).select_from(_MATCHES.limit(bindparam("most")).subquery())


def add_sentences(connection: Connection, by_id: Mapping[int, Document]) -> None:
    """Stores and indexes the documents' sentences."""
    found = [
        {"document_id": number, "position": position, "text": text}
        for number, document in by_id.items()
        for position, text in enumerate(document.sentences)
        if text
    ]
    if found:
        last = connection.scalar(select(func.max(document_sentences.c.id))) or 0
        connection.execute(insert(document_sentences), found)
        connection.execute(insert(sentence_index), _as_indexed(connection, document_sentences.c.id > last))


def remove_sentences(connection: Connection, document_id: int) -> None:
    """Before the document's title changes: the index keeps no text, so it must be told what it held."""
    own = document_sentences.c.document_id == document_id
    for indexed in _as_indexed(connection, own):
        connection.execute(insert(sentence_index).values(sentence_index="delete", **indexed))
    connection.execute(delete(document_sentences).where(own))


def _as_indexed(connection: Connection, which: ColumnElement[bool]) -> list[dict[str, int | str]]:
    rows = connection.execute(_SENTENCES.add_columns(document_sentences.c.id).where(which))
    return [{"rowid": rowid, "title": name_key(title), "text": name_key(text)} for _, _, title, text, rowid in rows]


def sentences_titled(connection: Connection, title: str, limit: int) -> list[DocumentSentence]:
    query = _SENTENCES.where(documents.c.title == title).order_by(documents.c.id, document_sentences.c.id)
    return _fetch(connection, query.limit(limit), {})


def sentences_around(connection: Connection, sentence: DocumentSentence) -> list[DocumentSentence]:
    position = document_sentences.c.position
    near = (position == 0) | position.between(sentence.position - NEAR, sentence.position + NEAR)
    return _fetch(connection, _SENTENCES.where(documents.c.id == sentence.document, near).order_by(position), {})


def sentences_naming(connection: Connection, name: str, limit: int) -> list[DocumentSentence]:
    """In documents with another title than `name`."""
    key = name_key(name)
    found: list[DocumentSentence] = []
    if not key or limit <= 0:
        return found
    query = _SENTENCES.join(sentence_index, sentence_index.c.rowid == document_sentences.c.id)
    query = query.where(sentence_index.c.sentence_index.match(f'text: "{key}"')).order_by(sentence_index.c.rowid)
    with connection.execute(query) as rows:
        for sentence in (DocumentSentence(*row) for row in rows):
            # The index holds stems, so it also offers "universe" for "University".
            if sentence.title != name and f" {key} " in f" {name_key(sentence.text)} ":
                found.append(sentence)
                if len(found) == limit:
                    break
    return found


def best_sentences(connection: Connection, text: str, limit: int) -> list[DocumentSentence]:
    """By BM25. Where `text` has no rare word, its least common one finds the sentences."""
    counts = {
        word: connection.execute(_FREQUENCY, {"query": _any_of([word]), "most": COMMON + 1}).scalar_one()
        for word in dict.fromkeys(name_key(text).split())
    }
    words = sorted((word for word, count in counts.items() if count), key=counts.__getitem__)
    if not words:
        return []
    finding = [word for word in words if counts[word] <= RARE] or words[:1]
    ranking = [word for word in words if counts[word] <= COMMON] or words
    query = _any_of(finding) if finding == ranking else f"{_any_of(finding)} AND {_any_of(ranking)}"
    found = _MATCHES.add_columns(sentence_index.c.rank).limit(COMMON).subquery()
    best = select(found).order_by(found.c.rank, found.c.rowid).limit(limit).subquery()
    ranked = _SENTENCES.join(best, best.c.rowid == document_sentences.c.id).order_by(best.c.rank, best.c.rowid)
    return _fetch(connection, ranked, {"query": query})


def _any_of(words: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{word}"' for word in words) + ")"


def _fetch(connection: Connection, query: Select[int, int, str, str], values: dict[str, str]) -> list[DocumentSentence]:
    return [DocumentSentence(*row) for row in connection.execute(query, values)]
