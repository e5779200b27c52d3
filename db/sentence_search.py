"""Finding sentences, and counting what they hold."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Select, func, select

from ..annotations import LAYERS, Layer
from ..annotations.fixes import Search
from ..annotations.sentence import Record
from ..annotations.work import STATUSES, Status
from .database import Database
from .label_queries import in_force, label_key, uses_label
from .label_tables import IMPORTED, heads, is_listed, sentences
from .labels import Place
from .leases import open_to


class SentenceFilter(Record, frozen=True):
    search: Search = Search()
    statuses: tuple[Status, ...] = ()
    flagged: bool = False
    source: str | None = None
    annotator: str | None = None  # only sentences that this annotator worked on, and by their labels


class SentenceSearch:
    """Sees each sentence as `annotator` does."""

    def __init__(self, database: Database, annotator: str, overlap: int | None = None) -> None:
        """With `overlap`, it finds only what may be handed to the annotator."""
        self._database, self._overlap = database, overlap
        self._annotator = annotator

    def ids(self, wanted: SentenceFilter, offset: int = 0, limit: int | None = None) -> list[int]:
        return self._scalars(self._matching(wanted).order_by(sentences.c.position).offset(offset).limit(limit))

    def following(self, wanted: SentenceFilter, place: Place | None, limit: int) -> list[int]:
        query = self._matching(wanted).where(sentences.c.position > (place.position if place else -1))
        return self._scalars(query.order_by(sentences.c.position).limit(limit))

    def preceding(self, wanted: SentenceFilter, place: Place, limit: int) -> list[int]:
        """The nearest comes first."""
        query = self._matching(wanted).where(sentences.c.position < place.position)
        return self._scalars(query.order_by(sentences.c.position.desc()).limit(limit))

    def among(self, wanted: SentenceFilter, ids: Sequence[int]) -> list[int]:
        """In the order given."""
        found = set(self._scalars(self._matching(wanted).where(sentences.c.id.in_(ids))))
        return [number for number in ids if number in found]

    def accepted_counts(self) -> Counter[str]:
        """By annotator."""
        query = select(heads.c.annotator, func.count()).join(sentences).where(heads.c.status == "accepted")
        with self._database.read() as connection:
            return Counter(dict(connection.execute(query.where(is_listed).group_by(heads.c.annotator)).all()))

    def count(self, wanted: SentenceFilter) -> int:
        return self._scalars(self._matching(wanted).with_only_columns(func.count(sentences.c.id)))[0]

    def status_counts(self) -> dict[Status, int]:
        own = select(heads.c.status, func.count()).join(sentences).where(heads.c.annotator == self._annotator)
        with self._database.read() as connection:
            counts = Counter(dict(connection.execute(own.where(is_listed).group_by(heads.c.status)).all()))
            total = connection.execute(select(func.count()).where(is_listed)).scalar_one()
        counts["new"] += total - counts.total()
        return {status: counts[status] for status in STATUSES}

    def label_counts(self) -> dict[Layer, Counter[str]]:
        """Of stored labels: the suggestions for a sentence are stored once somebody has edited it."""
        query = self._matching(SentenceFilter()).with_only_columns(heads.c.label_counts, func.count())
        with self._database.read() as connection:
            rows = connection.execute(query.where(heads.c.label_counts != "{}").group_by(heads.c.label_counts)).all()
        totals: Counter[str] = Counter()
        for encoded, sentence_count in rows:
            for key, uses in msgspec.json.decode(encoded).items():
                totals[key] += uses * sentence_count
        prefixes: dict[Layer, str] = {layer: label_key(layer, "") for layer in LAYERS}
        return {
            layer: Counter({key.removeprefix(prefix): n for key, n in totals.items() if key.startswith(prefix)})
            for layer, prefix in prefixes.items()
        }

    def annotators(self) -> list[str]:
        names = select(heads.c.annotator).where(heads.c.annotator != IMPORTED)
        return self._scalars(names.distinct().order_by(heads.c.annotator))

    def sources(self) -> list[str]:
        return self._scalars(select(sentences.c.source).where(is_listed).distinct().order_by(sentences.c.source))

    def _matching(self, wanted: SentenceFilter) -> Select[Any]:
        owner = in_force(self._annotator) if wanted.annotator is None else heads.c.annotator == wanted.annotator
        conditions = [is_listed, owner]
        if text := wanted.search.text:
            conditions.append(sentences.c.folded_text.contains(text.casefold(), autoescape=True))
        if wanted.search.layer:
            conditions.append(uses_label(wanted.search.layer, wanted.search.label))
        if wanted.statuses:
            conditions.append(heads.c.status.in_(wanted.statuses))
        if self._overlap:
            conditions.append(open_to(self._annotator, self._overlap))
        if wanted.flagged:
            conditions.append(heads.c.flagged)
        if wanted.source is not None:
            conditions.append(sentences.c.source == wanted.source)
        return select(sentences.c.id).join(heads).where(*conditions)

    def _scalars(self, query: Select[Any]) -> list[Any]:
        with self._database.read() as connection:
            return list(connection.scalars(query))
