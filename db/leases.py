"""Who has been handed which sentence, and until when."""

import time
from collections import Counter
from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, update

from ..annotations.team import GOLD
from .database import Database
from .label_tables import heads, sentences
from .team_tables import leases


class LeaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def grant(self, sentence_ids: Collection[int], annotator: str, seconds: float) -> None:
        """Within the `write` in which they were found to be `open_to` the annotator."""
        now, own = time.time(), (leases.c.annotator == annotator) & leases.c.sentence_id.in_(sentence_ids)
        rows = [{"sentence_id": number, "annotator": annotator, "expires_at": now + seconds} for number in sentence_ids]
        with self._database.write() as connection:
            connection.execute(delete(leases).where(own | (leases.c.expires_at <= now)))
            if rows:
                connection.execute(insert(leases), rows)

    def renew(self, annotator: str, seconds: float, finished: Collection[int]) -> None:
        """One that has expired stays so, as somebody else may hold its sentence by now."""
        now, own = time.time(), leases.c.annotator == annotator
        with self._database.write() as connection:
            if finished:
                connection.execute(delete(leases).where(own, leases.c.sentence_id.in_(finished)))
            connection.execute(update(leases).where(own, leases.c.expires_at > now).values(expires_at=now + seconds))

    def held(self) -> Counter[str]:
        query = select(leases.c.annotator, func.count()).where(leases.c.expires_at > time.time())
        with self._database.read() as connection:
            return Counter(dict(connection.execute(query.group_by(leases.c.annotator)).all()))


def open_to(annotator: str, overlap: int) -> ColumnElement[bool]:
    """Sentences without a gold version, that fewer than `overlap` others have accepted or hold."""
    theirs, now = heads.alias("theirs"), time.time()
    of_sentence = theirs.c.sentence_id == sentences.c.id
    held = (leases.c.sentence_id == sentences.c.id) & (leases.c.expires_at > now) & (leases.c.annotator != annotator)
    accepted = select(func.count()).where(of_sentence, theirs.c.status == "accepted").correlate(sentences)
    holders = select(func.count()).where(held).correlate(sentences)
    has_gold = exists().where(of_sentence, theirs.c.annotator == GOLD).correlate(sentences)
    return (accepted.scalar_subquery() + holders.scalar_subquery() < overlap) & ~has_gold
