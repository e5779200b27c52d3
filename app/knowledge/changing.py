"""Adding, fixing and removing a fact, an alias or a document. Every change is kept, and can be taken back."""

import time

from msgspec.structs import astuple

from ...annotations import Document, Fact, HoplensError
from ...annotations.knowledge import KnowledgeChange
from ...annotations.question import with_citations_moved
from ...annotations.rewriting import moved_positions, rewritten
from ...db.knowledge_edits import EDITED, KnowledgeEdits, document_id
from ...db.sources import SourceStore
from ..importing import sentences_of
from ..project import Project

HISTORY_PAGE = 50
MAX_NAME, MAX_TEXT = 10_000, 1_000_000  # characters


def change_fact(project: Project, before: Fact | None = None, after: Fact | None = None) -> None:
    """With no `before` it adds, and with no `after` it removes."""
    if after:
        after = Fact(*(_checked(part, "Each part of a fact", MAX_NAME).strip() for part in astuple(after)))
    if before != after:
        KnowledgeEdits(project.database).make(KnowledgeChange(project.annotator, time.time(), facts=(before, after)))


def change_document(project: Project, before: Document | None = None, after: Document | None = None) -> int | None:
    """Likewise. Returns the id of what is there afterwards."""
    if after:
        title = (
            before.title
            if before and after.title == before.title
            else _checked(after.title, "A title", MAX_NAME).strip()
        )
        after = rewritten(before or Document("", ""), title, _checked(after.text, "A text", MAX_TEXT), project.language)
    with project.database.write() as connection:
        if before != after:
            _make(project, before, after)
        return after and document_id(connection, after)


def knowledge_history(project: Project, before: int | None = None) -> list[tuple[int, KnowledgeChange]]:
    return list(KnowledgeEdits(project.database).history(before, HISTORY_PAGE).items())


def take_back(project: Project, change: int) -> None:
    """By a further change, so that the history only grows."""
    edits = KnowledgeEdits(project.database)
    made = edits.history(change + 1, 1).get(change)
    if made is None:
        raise HoplensError(f"This project has no change {change}.")
    if any(made.facts):
        edits.make(KnowledgeChange(project.annotator, time.time(), facts=(made.facts[1], made.facts[0])))
    else:
        _make(project, made.documents[1], made.documents[0])


def _make(project: Project, before: Document | None, after: Document | None) -> None:
    sources = SourceStore(project.database)
    with project.database.write() as connection:
        if before and (number := document_id(connection, before)):
            before = sources.document(number)  # its sentences may have been split or merged since
            if sources.document_titled(before.title) == number:
                _move_citations(sources, before, after)
        KnowledgeEdits(project.database).make(
            KnowledgeChange(project.annotator, time.time(), documents=(before, after))
        )
        if after:
            project.labels.add(sentences_of([after]), EDITED)


def _move_citations(sources: SourceStore, before: Document, after: Document | None) -> None:
    is_hidden = after and after.title != before.title and sources.document_titled(after.title)
    moved = moved_positions(before, after if after and not is_hidden else Document("", ""))
    for number, question in sources.questions_citing(before.title).items():
        cited = [one.sentence for one in question.evidence_sentences if one.title == before.title]
        if any(position in moved and not moved[position] for position in cited):
            remedy = "Change that question's evidence first."
            raise HoplensError(f"“{question.text}” cites a sentence that this change would take from it. {remedy}")
        sources.set_question(number, with_citations_moved(question, before.title, (after or before).title, moved))


def _checked(text: str, what: str, most: int) -> str:
    if not text.strip():
        raise HoplensError(f"{what} must hold something.")
    if len(text) > most:
        raise HoplensError(f"{what} may have {most:,} characters, and this has {len(text):,}.")
    return text
