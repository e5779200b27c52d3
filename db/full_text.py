"""The full-text index of documents' sentences, in each database's own engine.

Both the index and the queries are made of `name_key` words, so nothing that a user types can be query syntax.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    case,
    column,
    delete,
    func,
    insert,
    literal_column,
    or_,
    select,
    table,
)

from .engines import is_postgres

Indexed = Mapping[str, int | str]  # a sentence's id as `rowid`, its `title` and its `text`


class Fts5:
    _index = table("sentence_index", *map(column, ("rowid", "title", "text", "rank", "sentence_index")))

    def add(self, connection: Connection, rows: Sequence[Indexed]) -> None:
        connection.execute(insert(self._index), rows)

    def remove(self, connection: Connection, rows: Sequence[Indexed]) -> None:
        """The index keeps no text, so it must be told what it held."""
        for row in rows:
            connection.execute(insert(self._index).values(sentence_index="delete", **row))

    def clear(self, connection: Connection) -> None:
        connection.execute(insert(self._index).values(sentence_index="delete-all"))

    def naming(self, key: str) -> Select[Any]:
        """The `rowid` of each sentence that may hold these words in a row."""
        return self._matching(f'text: "{key}"')

    def holding(self, word: str) -> Select[Any]:
        return self._matching(self._any_of([word]))

    def ranked(self, _: Connection, finding: Sequence[str], ranking: Mapping[str, int]) -> Select[Any]:
        """Those that hold a word of `finding`, with their `rank`: BM25, negated. `ranking` has frequencies."""
        query = " AND ".join(dict.fromkeys(map(self._any_of, (finding, ranking))))
        return self._matching(query).add_columns(self._index.c.rank)

    def _matching(self, query: str) -> Select[Any]:
        return select(self._index.c.rowid).where(self._index.c.sentence_index.match(query))

    @staticmethod
    def _any_of(words: Iterable[str]) -> str:
        return "(" + " OR ".join(f'"{word}"' for word in words) + ")"


class TsVectors:
    """As `Fts5`. PostgreSQL's ranking ignores a word's rarity, so BM25 is worked out here, each word counting once."""

    _index = table("sentence_index", column("rowid"), column("words"))
    _language = literal_column("'hoplens'")
    _USUAL_LENGTH, _K1, _B = 20, 1.2, 0.75

    def add(self, connection: Connection, rows: Sequence[Indexed]) -> None:
        statement = insert(self._index).values(words=func.to_tsvector(self._language, bindparam("given")))
        connection.execute(statement, [{"rowid": r["rowid"], "given": f"{r['title']} {r['text']}"} for r in rows])

    def remove(self, connection: Connection, rows: Sequence[Indexed]) -> None:
        connection.execute(delete(self._index).where(self._index.c.rowid.in_([row["rowid"] for row in rows])))

    def clear(self, connection: Connection) -> None:
        connection.execute(delete(self._index))

    def naming(self, key: str) -> Select[Any]:
        return select(self._index.c.rowid).where(self._holds(key))

    holding = naming

    def ranked(self, connection: Connection, finding: Sequence[str], ranking: Mapping[str, int]) -> Select[Any, Any]:
        total = connection.scalar(select(func.max(self._index.c.rowid))) or 1
        rarity = {word: max(1e-6, math.log(max(total - n + 0.5, 0.5) / (n + 0.5))) for word, n in ranking.items()}
        shared = sum((case((self._holds(w), weight), else_=0.0) for w, weight in rarity.items()), literal_column("0"))
        damping = 1 + self._K1 * (1 - self._B + self._B * func.length(self._index.c.words) / self._USUAL_LENGTH)
        return select(self._index.c.rowid, (-shared / damping).label("rank")).where(or_(*map(self._holds, finding)))

    def _holds(self, words: str) -> ColumnElement[bool]:
        return self._index.c.words.bool_op("@@")(func.plainto_tsquery(self._language, words))


def index_of(connection: Connection) -> Fts5 | TsVectors:
    return TsVectors() if is_postgres(connection) else Fts5()
