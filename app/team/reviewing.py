"""Agreement, and settling the sentences on which annotators differ."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from ...annotations import HoplensError, Layer, agreement
from ...annotations.choices import described
from ...annotations.merging import Difference, differences, merged
from ...annotations.sentence import Record
from ...annotations.team import GOLD
from ...annotations.work import Work
from ...db.gold import GoldStore, Versions
from ..editing.actions import act, successor
from ..editing.excerpts import Piece, around
from ..project import Project

LISTED = 200


class ShownOption(Record, frozen=True):
    text: str
    annotators: list[str]


class ShownDifference(Record, frozen=True, omit_defaults=False):
    layer: Layer | None
    excerpt: list[Piece]
    options: list[ShownOption]


class Dispute(Record, frozen=True, omit_defaults=False):
    id: int
    text: str
    versions: list[str]  # that the differences are between
    differences: list[ShownDifference]
    is_settled: bool


class Disputes(Record, frozen=True):
    total: int
    ids: list[int]  # the first


def layer_agreement(project: Project, layer: Layer) -> agreement.Agreement:
    """Over the sentences that two or more annotators have accepted."""
    return _agreement(project.gold, layer, project.labels.revision())


def open_disputes(project: Project) -> Disputes:
    """Sentences that have all their annotators, who differ, and no gold version."""
    overlap = project.settings.get().overlap
    found = [
        versions.imported.sentence_id
        for versions in project.gold.labelled_twice(unsettled=True)
        if len(versions.accepted) >= overlap and differences(versions.by_annotator)
    ]
    return Disputes(len(found), list(islice(found, LISTED)))


def dispute(project: Project, sentence_id: int) -> Dispute:
    versions = _accepted(project, sentence_id)
    text = versions.imported.work.sentence.text
    shown = [_shown(difference, text) for difference in differences(versions.by_annotator)]
    return Dispute(sentence_id, text, _ids(versions), shown, versions.adjudicated is not None)


def adjudicate(project: Project, sentence_id: int, versions: Sequence[str], picks: Sequence[int]) -> None:
    """`picks` has an option for each difference between `versions`."""
    with project.database.write():
        found = _accepted(project, sentence_id)
        if _ids(found) != list(versions):
            raise HoplensError("An annotator has changed this sentence since it was shown. Look at it again.")
        work = Work(merged(found.by_annotator, picks), "accepted", edited=True)
        made = successor(found.adjudicated or found.imported, work, GOLD)
        act(project, f"Adjudicate sentence {sentence_id}" + f" ({project.person})" * bool(project.person), [made])


@lru_cache(maxsize=5)
def _agreement(gold: GoldStore, layer: Layer, _revision: int) -> agreement.Agreement:
    return agreement.agreement(((one.imported.sentence_id, one.by_annotator) for one in gold.labelled_twice()), layer)


def _accepted(project: Project, sentence_id: int) -> Versions:
    if (versions := project.gold.of(sentence_id)) and versions.accepted:
        return versions
    raise HoplensError(f"Nobody has accepted sentence {sentence_id}, or it has been split or merged.")


def _ids(versions: Versions) -> list[str]:
    return [version.id for version in versions.accepted.values()]


def _shown(difference: Difference, text: str) -> ShownDifference:
    layer = difference.layer
    options = [ShownOption(described(one.choice, layer or "pos", text), one.annotators) for one in difference.options]
    return ShownDifference(layer, around(text, difference.place), options)
