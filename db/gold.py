"""The team's labels side by side, and the gold version that they make.

Only an adjudicated version is stored. Identical labels are merged when they are read, so they can never be out of date.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ..annotations import Sentence
from ..annotations.merging import differences, merged
from ..annotations.team import GOLD
from .bulk import batches, streamed
from .label_queries import head_versions, text_key
from .label_tables import IMPORTED, heads, sentences
from .labels import LabelStore, Version
from .settings import SettingsStore


class Versions(NamedTuple):
    """Of one sentence."""

    imported: Version
    accepted: dict[str, Version]  # by annotator
    adjudicated: Version | None

    @property
    def by_annotator(self) -> dict[str, Sentence]:
        return {name: version.work.sentence for name, version in self.accepted.items()}

    def gold(self, overlap: int) -> Sentence | None:
        if self.adjudicated:
            return self.adjudicated.work.sentence
        given = self.by_annotator
        return merged(given) if len(given) >= overlap and not differences(given) else None


class GoldStore:
    def __init__(self, labels: LabelStore) -> None:
        self._database, self._settings = labels.database, SettingsStore(labels.database)

    def all(self, *conditions: ColumnElement[bool]) -> Iterator[Versions]:
        """In the project's order."""
        counts = heads.c.annotator.in_((IMPORTED, GOLD)) | (heads.c.status == "accepted")
        query = head_versions().where(counts, *conditions).order_by(sentences.c.position, heads.c.annotator)
        with self._database.read() as connection:
            rows = connection.execute(streamed(query))
            for _, own in groupby((Version(*row) for row in rows), lambda version: version.sentence_id):
                by_annotator = {version.annotator: version for version in own}
                imported, adjudicated = by_annotator.pop(IMPORTED), by_annotator.pop(GOLD, None)
                yield Versions(imported, by_annotator, adjudicated)

    def of(self, sentence_id: int) -> Versions | None:
        return next(iter([*self.all(sentences.c.id == sentence_id)]), None)

    def labelled_twice(self, unsettled: bool = False) -> Iterator[Versions]:
        """With `unsettled`, only those that have not been adjudicated."""
        own = heads.alias("own")
        accepted = select(own.c.sentence_id).where(own.c.status == "accepted", own.c.annotator != GOLD)
        twice = sentences.c.id.in_(accepted.group_by(own.c.sentence_id).having(func.count() > 1))
        settled = sentences.c.id.in_(select(own.c.sentence_id).where(own.c.annotator == GOLD))
        return self.all(twice & ~settled if unsettled else twice)

    def unsettled(self) -> Iterator[Versions]:
        """Those that somebody has accepted, but that wait for another annotator or for adjudication."""
        overlap = self._settings.get().overlap
        return (versions for versions in self.all() if versions.accepted and not versions.gold(overlap))

    def sentences(self) -> Iterator[tuple[int, Sentence, bool]]:
        """Each one's id, its labels, and whether they are gold. If not, it is as it was imported."""
        overlap = self._settings.get().overlap
        for versions in self.all():
            gold = versions.gold(overlap)
            yield versions.imported.sentence_id, gold or versions.imported.work.sentence, gold is not None

    def corrections_for(self, texts: Iterable[str]) -> dict[str, Sentence]:
        """By text: the first gold version or else, where a file gave labels, the first such sentence."""
        gold: dict[str, Sentence] = {}
        imported: dict[str, Sentence] = {}
        wanted, overlap = set(texts), self._settings.get().overlap
        for batch in batches(wanted):
            for versions in self.all(sentences.c.text_key.in_(map(text_key, batch))):
                work = versions.imported.work
                if settled := versions.gold(overlap):
                    gold.setdefault(settled.text, settled)
                elif work.is_correction:
                    imported.setdefault(work.sentence.text, work.sentence)
        return {text: sentence for text, sentence in (imported | gold).items() if text in wanted}
