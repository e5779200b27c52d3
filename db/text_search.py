"""Full-text search over documents' sentences."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, select

from ..annotations import Document, DocumentSentence, name_key
from ..annotations.knowledge import NEAR
from .engines import is_postgres
from .full_text import Indexed, index_of
from .knowledge_tables import document_sentences, documents

# Ranking costs time for each sentence found, and for each sentence that a ranked word occurs in.
RARE = 2_000  # a word in at most this many sentences finds them
COMMON = 20_000  # a word in more than this many does not even rank them

_SENTENCES = select(documents.c.id, document_sentences.c.position, documents.c.title, document_sentences.c.text)
_SENTENCES = _SENTENCES.join_from(document_sentences, documents)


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
        index_of(connection).add(connection, _as_indexed(connection, document_sentences.c.id > last))


def index_all(connection: Connection) -> None:
    """Into an empty index."""
    for ids in connection.scalars(select(document_sentences.c.id).order_by(document_sentences.c.id)).partitions(5000):
        index_of(connection).add(connection, _as_indexed(connection, document_sentences.c.id.between(ids[0], ids[-1])))


def remove_sentences(connection: Connection, document_id: int) -> None:
    """Before the document's title changes."""
    own = document_sentences.c.document_id == document_id
    index_of(connection).remove(connection, _as_indexed(connection, own))
    connection.execute(delete(document_sentences).where(own))


def _as_indexed(connection: Connection, which: ColumnElement[bool]) -> list[Indexed]:
    rows = connection.execute(_SENTENCES.add_columns(document_sentences.c.id).where(which))
    return [{"rowid": rowid, "title": name_key(title), "text": name_key(text)} for _, _, title, text, rowid in rows]


def sentences_titled(connection: Connection, title: str, limit: int) -> list[DocumentSentence]:
    if "\0" in title and is_postgres(connection):  # which cannot even be asked for it
        return []
    query = _SENTENCES.where(documents.c.title == title).order_by(documents.c.id, document_sentences.c.id)
    return _fetch(connection, query.limit(limit))


def sentences_around(connection: Connection, sentence: DocumentSentence) -> list[DocumentSentence]:
    position = document_sentences.c.position
    near = (position == 0) | position.between(sentence.position - NEAR, sentence.position + NEAR)
    return _fetch(connection, _SENTENCES.where(documents.c.id == sentence.document, near).order_by(position))


def sentences_naming(connection: Connection, name: str, limit: int) -> list[DocumentSentence]:
    """In documents with another title than `name`."""
    key = name_key(name)
    found: list[DocumentSentence] = []
    if not key or limit <= 0:
        return found
    naming = index_of(connection).naming(key).subquery()
    query = _SENTENCES.join(naming, naming.c.rowid == document_sentences.c.id).order_by(naming.c.rowid)
    with connection.execute(query.execution_options(yield_per=4 * limit)) as rows:
        for sentence in (DocumentSentence(*row) for row in rows):
            # The index holds stems, so it also offers "universe" for "University".
            if sentence.title != name and f" {key} " in f" {name_key(sentence.text)} ":
                found.append(sentence)
                if len(found) == limit:
                    break
    return found


def best_sentences(connection: Connection, text: str, limit: int) -> list[DocumentSentence]:
    """By BM25. Where `text` has no rare word, its least common one finds the sentences."""
    index = index_of(connection)
    holding = {word: index.holding(word).limit(COMMON + 1).subquery() for word in name_key(text).split()}
    counts = {word: connection.scalar(select(func.count()).select_from(rows)) or 0 for word, rows in holding.items()}
    words = sorted((word for word, count in counts.items() if count), key=counts.__getitem__)
    if not words:
        return []
    finding = [word for word in words if counts[word] <= RARE] or words[:1]
    ranking = [word for word in words if counts[word] <= COMMON] or words
    found = index.ranked(connection, finding, {word: counts[word] for word in ranking}).limit(COMMON).subquery()
    best = select(found).order_by(found.c.rank, found.c.rowid).limit(limit).subquery()
    ranked = _SENTENCES.join(best, best.c.rowid == document_sentences.c.id).order_by(best.c.rank, best.c.rowid)
    return _fetch(connection, ranked)


def _fetch(connection: Connection, query: Select[int, int, str, str]) -> list[DocumentSentence]:
    return [DocumentSentence(*row) for row in connection.execute(query)]
