"""Splitting and merging sentences, for every annotator, and in the documents and evidence that hold them."""

from collections import Counter
from collections.abc import Callable, Sequence
from uuid import uuid4

from msgspec.structs import replace

from ...annotations import Document, HoplensError, Sentence
from ...annotations.question import with_citations_moved
from ...annotations.segments import merge_sentences, split_sentence
from ...annotations.team import GOLD
from ...annotations.tokens import tokenized
from ...annotations.work import SideEffect, Work
from ...db.label_tables import IMPORTED
from ...db.labels import Place, Version
from ...db.sentence_search import SentenceFilter
from ...db.sources import SourceStore
from ..project import Project
from .actions import act
from .items import search_of
from .saving import current_version
from .side_effects import side_effect

_UNSPACED_LANGUAGES = ("ja", "th", "zh")
Bounds = tuple[tuple[int, int], ...]
# For the sentence at a position of a document: how many sentences from there give way, and to which bounds.
Rebounding = Callable[[Document, int], tuple[int, Bounds] | None]


def split(project: Project, sentence_id: int, at: int) -> int:
    """The second sentence starts at the code point `at`. Returns the first one's id."""
    with project.database.write():
        text, place = _movable_text(project, sentence_id), _place(project, sentence_id)
        first_end = len(text[:at].rstrip())
        if not (0 < first_end <= at < len(text)):
            raise HoplensError("Choose the token that the second sentence should start with.")
        heads = {head.annotator: head.work for head in project.labels.heads_of([sentence_id])}
        works = {annotator: _split_work(project, annotator, heads, first_end, at) for annotator in heads}

        def rebounding(document: Document, position: int) -> tuple[int, Bounds] | None:
            start, end = document.bounds[position]
            is_it = document.text[start:end] == text
            return (1, ((start, start + first_end), (start + at, end))) if is_it else None

        effects = [*_rebound(project, text, rebounding), _retiring(sentence_id)]
        return _replace(project, "Split the sentence", place, [place.position, place.position + at], works, effects)


def merge(project: Project, sentence_id: int) -> int:
    """With the next one: of its document or, without one, of its file. Returns the merged sentence's id."""
    with project.database.write():
        text, place = _movable_text(project, sentence_id), _place(project, sentence_id)
        gap, next_id = _following(project, text, place)
        next_text = _movable_text(project, next_id)
        heads = Counter(head.annotator for head in project.labels.heads_of([sentence_id, next_id]))
        owners = [owner for owner, count in heads.items() if owner != GOLD or count > 1]  # half is not settled
        pairs = {owner: project.labels.current([sentence_id, next_id], owner) for owner in owners}
        works = {o: [_merged_work(project, p[sentence_id].work, gap, p[next_id].work)] for o, p in pairs.items()}

        def rebounding(document: Document, position: int) -> tuple[int, Bounds] | None:
            pair = document.bounds[position : position + 2]
            is_it = [document.text[start:end] for start, end in pair] == [text, next_text]
            joined = (pair[0][0], pair[-1][1])
            return (2, (joined,)) if is_it and document.text[slice(*joined)] == text + gap + next_text else None

        effects = _rebound(project, text, rebounding)
        rebound = {int(effect.key) for effect in effects if effect.kind == "document"}
        for old_id, old_text in {sentence_id: text, next_id: next_text}.items():
            if SourceStore(project.database).documents_holding(old_text).keys() <= rebound:
                effects.append(_retiring(old_id))  # else another document still has it
        return _replace(project, "Merge with the next sentence", place, [place.position], works, effects)


def _movable_text(project: Project, sentence_id: int) -> str:
    text = current_version(project, sentence_id).work.sentence.text
    if SourceStore(project.database).questions_asking([text]):
        raise HoplensError("A question is labelled whole, so it cannot be split or merged.")
    return text


def _place(project: Project, sentence_id: int) -> Place:
    place = project.labels.place(sentence_id)
    assert place
    return place


def _following(project: Project, text: str, place: Place) -> tuple[str, int]:
    """What lies between the sentence and the next, and that one's id."""
    if document := next(iter(SourceStore(project.database).documents_holding(text).values()), None):
        position = document.sentences.index(text)
        stored = [
            version.sentence_id
            for next_text in document.sentences[position + 1 : position + 2]
            for version in project.labels.with_text(next_text, project.annotator)
        ]
        if not stored:
            raise HoplensError(f"This is the last sentence of “{document.title}”.")
        return document.text[document.bounds[position][1] : document.bounds[position + 1][0]], stored[0]
    stored = search_of(project).following(SentenceFilter(source=place.source), place, 1)
    if not stored:
        raise HoplensError(f"This is the last sentence of {place.source}.")
    return "" if project.language in _UNSPACED_LANGUAGES else " ", stored[0]


def _split_work(project: Project, annotator: str, heads: dict[str, Work], first_end: int, at: int) -> list[Work]:
    work = heads[annotator]
    try:
        parts = split_sentence(work.sentence, first_end, at)
    except HoplensError as error:
        if annotator not in (IMPORTED, project.annotator):
            cause = error if project.may("admin") else "A label reaches across that place. Flag it for an admin."
            raise HoplensError(f"In the labels of {annotator}: {cause}") from error
        if annotator == project.annotator or project.annotator not in heads:
            raise
        # The annotator has corrected what stood in the way, so the imported labels do not fit the parts.
        parts = split_sentence(Sentence(work.sentence.text, id=work.sentence.id), first_end, at)
    return [Work(part, "edited" if work.edited else "new", work.flag, work.edited) for part in parts]


def _merged_work(project: Project, first: Work, gap: str, second: Work) -> Work:
    one, two = first.sentence, second.sentence
    if one.tokens or two.tokens:
        one, two = tokenized(one, project.language), tokenized(two, project.language)
    flags = [flag for flag in dict.fromkeys((first.flag, second.flag)) if flag is not None]
    edited = first.edited or second.edited
    return Work(
        merge_sentences(one, gap, two), "edited" if edited else "new", " ".join(flags) if flags else None, edited
    )


def _replace(
    project: Project,
    description: str,
    old: Place,
    positions: Sequence[int],
    works: dict[str, list[Work]],
    effects: Sequence[SideEffect],
) -> int:
    ids = project.labels.add_places([work.sentence.text for work in works[IMPORTED]], old.source, positions)
    made = [
        Version(uuid4().hex, new_id, annotator, None, work)
        for annotator, parts in works.items()
        for new_id, work in zip(ids, parts, strict=True)
    ]
    arrivals = [side_effect("retirement", new_id, True, False) for new_id in ids]  # undoing retires them
    act(project, description, made, [*effects, *arrivals])
    return ids[0]


def _retiring(sentence_id: int) -> SideEffect:
    return side_effect("retirement", sentence_id, False, True)


def _rebound(project: Project, text: str, rebounding: Rebounding) -> list[SideEffect]:
    """The changes to each document that holds the sentence, and to the questions that cite that document."""
    sources, effects = SourceStore(project.database), []
    for document_id, document in sources.documents_holding(text).items():
        bounds, moved_to = _new_bounds(document, rebounding)
        if bounds == document.bounds:
            continue
        effects.append(side_effect("document", document_id, document, replace(document, bounds=bounds)))
        if sources.document_titled(document.title) != document_id:
            continue
        for question_id, question in sources.questions_citing(document.title).items():
            after = with_citations_moved(question, document.title, document.title, moved_to)
            effects.append(side_effect("question", question_id, question, after))
    return effects


def _new_bounds(document: Document, rebounding: Rebounding) -> tuple[Bounds, dict[int, range]]:
    """Also, for each old position, the new ones that hold its text."""
    bounds: Bounds = ()
    moved_to: dict[int, range] = {}
    while (position := len(moved_to)) < len(document.bounds):
        replaced, by = rebounding(document, position) or (1, (document.bounds[position],))
        moved_to |= dict.fromkeys(range(position, position + replaced), range(len(bounds), len(bounds) + len(by)))
        bounds += by
    return bounds, moved_to
