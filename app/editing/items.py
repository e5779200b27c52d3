"""What the editor is given to show."""

from collections.abc import Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from ...annotations import LAYERS, HoplensError, Layer, Question, Sentence
from ...annotations.completion import completed
from ...annotations.label_sets import LabelSet
from ...annotations.sentence import Record
from ...annotations.team import GOLD
from ...annotations.tokens import tokenized
from ...annotations.work import Status, Supervision, Work
from ...db.labels import Version
from ...db.sentence_search import SentenceFilter, SentenceSearch
from ...db.sources import SourceStore
from ..learning.ordering import Order, ranking_for
from ..project import Project
from .actions import history_of
from .evidence import cited_sentence
from .saving import conflicting_versions
from .suggesting import in_project_terms, wants_suggestions, with_suggestions

MOST_AT_ONCE = 100


class Conflict(Record, frozen=True):
    """Edits that were made on an older version, and where they led."""

    edits: list[str]
    sentence: Sentence


class Item(Record, frozen=True, omit_defaults=False):
    id: int | None  # none until the sentence is stored
    version: str | None
    sentence: Sentence
    status: Status = "new"
    flag: str | None = None
    source: str = ""
    awaits_suggestions: bool = False
    supervision: Supervision | None = None  # of a question
    cited: tuple[str | None, ...] = ()  # the text of each of its evidence sentences
    conflict: Conflict | None = None


class Overview(Record, frozen=True):
    label_sets: dict[Layer, LabelSet]
    progress: dict[Status, int]
    conflicts: list[int]  # sentences


def overview(project: Project) -> Overview:
    progress = search_of(project).status_counts()
    return Overview(project.labels.sets.all(), progress, history_of(project).sentences_in_conflict())


def search_of(project: Project) -> SentenceSearch:
    return SentenceSearch(project.database, project.annotator)


def items(project: Project, ids: Sequence[int]) -> list[Item]:
    """Without suggestions, so that they are there before the model is. Retired sentences are left out."""
    current = project.labels.current(ids, project.annotator)
    return _items(project, [current[sentence_id] for sentence_id in ids if sentence_id in current])


def suggested_items(project: Project, ids: Sequence[int]) -> list[Item]:
    found = items(project, ids)
    sentences = with_suggestions(project, [item.sentence for item in found])
    return [replace(item, sentence=s, awaits_suggestions=False) for item, s in zip(found, sentences, strict=True)]


def items_after(
    project: Project, wanted: SentenceFilter, after: int | None, limit: int, order: Order = "file",
    layers: Sequence[Layer] = LAYERS,
) -> list[Item]:  # fmt: skip
    """Going round to the start, where nothing follows. In a team, what is still to do is handed out under a lease."""
    project.require_sight_of(wanted.annotator)
    settings, limit = project.settings.get(), min(max(limit, 0), MOST_AT_ONCE)
    hands_out = project.person is not None and project.annotator != GOLD and "new" in wanted.statuses
    search = SentenceSearch(project.database, project.annotator, settings.overlap if hands_out else None)
    ranked = (
        None if order == "file" else ranking_for(project, wanted, order, layers).after(project, search, after, limit)
    )
    place = project.labels.place(after) if after else None
    with project.database.write() if hands_out else nullcontext():
        ids = search.among(wanted, ranked) if ranked else search.following(wanted, place, limit)
        ids = ids or search.following(wanted, None, limit)
        if hands_out:
            project.leases.grant(ids, project.annotator, 60 * settings.lease_minutes)
    return items(project, ids)


def item_before(project: Project, wanted: SentenceFilter, before: int) -> Item:
    project.require_sight_of(wanted.annotator)
    place = project.labels.place(before)
    found = items(project, search_of(project).preceding(wanted, place, 1)) if place else []
    if not found:
        raise HoplensError("This is the first sentence.")
    return found[0]


def item_for(project: Project, analysis: Sentence) -> Item:
    """For a sentence that a run has analysed, whether or not the project holds it."""
    suggested = in_project_terms(analysis, project.labels.sets.all())
    stored = project.labels.with_text(analysis.text, project.annotator)[:1]
    if not stored:
        return Item(None, None, suggested)
    [item] = _items(project, stored)
    if not stored[0].work.is_correction:
        return replace(item, sentence=suggested, awaits_suggestions=False)
    if item.sentence.words != analysis.words:
        return item
    return replace(item, sentence=completed(item.sentence, suggested), awaits_suggestions=False)


def _items(project: Project, versions: Sequence[Version]) -> list[Item]:
    questions = SourceStore(project.database).questions_asking({version.work.sentence.text for version in versions})
    in_conflict = history_of(project).sentences_in_conflict()
    made = []
    for version in versions:
        work, place = version.work, project.labels.place(version.sentence_id)
        sentence = _shown(project, work)
        source = place.source if place else ""
        item = Item(version.sentence_id, version.id, sentence, work.status, work.flag, source)
        item = replace(item, awaits_suggestions=wants_suggestions(sentence))
        if sentence.text in questions:
            item = _with_question(project, item, questions[sentence.text][1])
        if version.sentence_id in in_conflict and (edits := conflicting_versions(project, version.sentence_id)):
            item = replace(item, conflict=Conflict([text for text, _ in edits], _shown(project, edits[-1][1].work)))
        made.append(item)
    return made


def _shown(project: Project, work: Work) -> Sentence:
    return replace(tokenized(work.sentence, project.language), extras={})


def _with_question(project: Project, item: Item, question: Question) -> Item:
    supervision = Supervision(question.answers, question.evidence_sentences, question.evidence_facts)
    cited = tuple(cited_sentence(project, question, reference) for reference in question.evidence_sentences)
    return replace(item, supervision=supervision, cited=cited)
