"""Removing a source. What another source gave too stays, and no annotator's work is deleted."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, exists, select, update

from . import text_search
from .bulk import batches
from .database import Database
from .fact_loading import rebuild_indexes
from .holdings import release
from .knowledge import next_revision
from .knowledge_tables import documents, facts
from .label_queries import change_families, imported_ids
from .label_tables import heads, sentences, versions
from .labels import LabelStore
from .questions import questions
from .team_tables import leases


def remove_source(database: Database, source: str) -> Counter[str]:
    """Returns how many of each kind have gone."""
    removers = {
        "facts": _remove_facts, "documents": _remove_documents, "questions": _hide_questions,
        "sentences": _remove_sentences,
    }  # fmt: skip
    removed: Counter[str] = Counter()
    with database.write() as connection:
        for kind, remove in removers.items():
            for given in release(connection, source, kind):
                removed[kind] += sum(remove(connection, batch) for batch in batches(sorted(given.alone)))
                for other, keys in given.shared.items():
                    for batch in batches(keys):
                        _hand_over(connection, kind, batch, source, other)
        if removed["facts"] or removed["documents"]:
            rebuild_indexes(connection)
            next_revision(connection)
        LabelStore(database).next_revision()
    return +removed


def _remove_facts(connection: Connection, rows: Collection[tuple[str, str, str]]) -> int:
    statement = delete(facts).where(*(column == bindparam(f"old_{column.name}") for column in facts.c))
    values = [{"old_head": head, "old_relation": relation, "old_tail": tail} for head, relation, tail in rows]
    return connection.execute(statement, values).rowcount


def _remove_documents(connection: Connection, digests: Collection[str]) -> int:
    """One that has been edited since has another digest, and stays."""
    given = documents.c.digest.in_(map(bytes.fromhex, digests))
    for number in connection.scalars(select(documents.c.id).where(given)).all():
        text_search.remove_sentences(connection, number)
    return connection.execute(delete(documents).where(given)).rowcount


def _hide_questions(connection: Connection, digests: Collection[str]) -> int:
    given = questions.c.digest.in_(map(bytes.fromhex, digests))
    return connection.execute(update(questions).where(given, ~questions.c.removed).values(removed=True)).rowcount


def _remove_sentences(connection: Connection, digests: Collection[str]) -> int:
    """Those that anybody has worked on are only hidden. The others leave an empty place, so no id is used twice."""
    ids = imported_ids(connection, digests)
    change_families(connection, ids, removed=True)
    is_worked_on = exists().where(versions.c.sentence_id == sentences.c.id, versions.c.action_id.is_not(None))
    untouched = select(sentences.c.id).where(sentences.c.id.in_(ids), ~sentences.c.retired, ~is_worked_on)
    gone = connection.scalars(untouched).all()
    for table in (leases, heads, versions):
        connection.execute(delete(table).where(table.c.sentence_id.in_(ids if table is leases else gone)))
    connection.execute(update(sentences).where(sentences.c.id.in_(gone)).values(folded_text="", text_key=0))
    return len(ids)


def _hand_over(connection: Connection, kind: str, digests: Collection[str], source: str, other: str) -> None:
    if kind == "questions":
        own = questions.c.digest.in_(map(bytes.fromhex, digests)) & (questions.c.source == source)
        connection.execute(update(questions).where(own).values(source=other))
    elif kind == "sentences":
        change_families(connection, imported_ids(connection, digests, sentences.c.source == source), source=other)
