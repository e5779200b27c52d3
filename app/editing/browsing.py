"""Listing sentences with their hits, and applying one fix to them all."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from ...annotations import HoplensError, Sentence
from ...annotations.fixes import Fix, Search, fixed, hits
from ...annotations.sentence import Record
from ...annotations.tokens import tokenized
from ...annotations.work import Status
from ...db.labels import Version
from ...db.sentence_search import SentenceFilter
from ..project import Project
from .actions import act, successor
from .excerpts import Piece, excerpt
from .items import search_of
from .suggesting import with_suggestions

PAGE_SIZE = 25


class Row(Record, frozen=True, omit_defaults=False):
    id: int
    excerpt: list[Piece]
    status: Status
    flag: str | None


class Listing(Record, frozen=True):
    total: int
    page_size: int
    rows: list[Row]


class Preview(Record, frozen=True):
    revision: int  # of the labels that it was made from
    total: int  # sentences that would change
    rows: list[Row]


def listing(project: Project, wanted: SentenceFilter, page: int) -> Listing:
    project.require_sight_of(wanted.annotator)
    search = search_of(project)
    ids = search.ids(wanted, page * PAGE_SIZE, PAGE_SIZE)
    current = project.labels.current(ids, wanted.annotator or project.annotator)
    total = len(ids) if page == 0 and len(ids) < PAGE_SIZE else search.count(wanted)
    return Listing(total, PAGE_SIZE, [_row(current[n], wanted.search) for n in ids if n in current])


def preview_fix(project: Project, wanted: SentenceFilter, fix: Fix) -> Preview:
    revision = project.labels.revision()
    changing = [version for version, _ in _to_fix(project, wanted, fix)]
    return Preview(revision, len(changing), [_row(version, wanted.search) for version in changing[:PAGE_SIZE]])


def apply_fix(project: Project, wanted: SentenceFilter, fix: Fix, revision: int) -> int:
    """As one action, and only to the labels that were previewed. Returns how many sentences changed."""
    search, changing = wanted.search, _to_fix(project, wanted, fix)
    sentences: Sequence[Sentence] = [sentence for _, sentence in changing]
    if not search.layer:
        # The model leaves a layer alone once it holds a label, so its suggestions for the rest go in now.
        with suppress(HoplensError):
            sentences = with_suggestions(project, sentences)
    made = []
    for (version, _), sentence in zip(changing, sentences, strict=True):
        status = "edited" if version.work.status == "new" else version.work.status
        work = replace(version.work, sentence=fixed(sentence, search, fix), status=status, edited=True)
        made.append(successor(version, work, project.annotator))
    with project.database.write():
        if project.labels.revision() != revision:
            raise HoplensError("Labels have changed since the preview. Preview the fix again.")
        if made:
            act(project, _description(search, fix, len(made)), made)
    return len(made)


def _to_fix(project: Project, wanted: SentenceFilter, fix: Fix) -> list[tuple[Version, Sentence]]:
    """Each version that the fix would change, with its tokenised sentence."""
    if wanted.annotator not in (None, project.annotator):
        raise HoplensError(f"These are the labels of {wanted.annotator}. A fix changes only your own.")
    if fix.label is not None and not fix.label.strip():
        raise HoplensError("Choose the label to give.")
    ids = search_of(project).ids(wanted)
    current = project.labels.current(ids, project.annotator)
    found = ((current[n], tokenized(current[n].work.sentence, project.language)) for n in ids if n in current)
    return [(version, sentence) for version, sentence in found if fixed(sentence, wanted.search, fix) != sentence]


def _description(search: Search, fix: Fix, count: int) -> str:
    where = f"in {count:,} sentence{'' if count == 1 else 's'}"
    if not search.layer:
        return f"Label “{search.text}” as {fix.label} {where}"
    return f"Change {search.label} to {fix.label} {where}" if fix.label else f"Remove {search.label} {where}"


def _row(version: Version, search: Search) -> Row:
    work = version.work
    return Row(version.sentence_id, excerpt(work.sentence.text, hits(work.sentence, search)), work.status, work.flag)
