"""Looking through what a project knows."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from ...annotations import Document, Fact, HoplensError, name_key
from ...annotations.identifiers import is_id
from ...annotations.sentence import Record
from ...db.database import Database
from ...db.knowledge import KnowledgeCounts, KnowledgeStore
from ...db.knowledge_lists import KnowledgeLists
from ...db.sources import SourceStore
from ..project import Project

Shelf = Literal["entities", "relations", "documents"]
LISTED, MOST_FACTS = 100, 5_000


class Entry(Record, frozen=True):
    key: str | int  # an entity, a relation, or a document's id
    name: str
    detail: str = ""


class Facts(Record, frozen=True, omit_defaults=False):
    facts: list[Fact]
    has_more: bool
    names: dict[str, str]  # of the identifiers among them
    documents: list[Entry]  # that speak of the entity


def knowledge_counts(project: Project) -> dict[str, int]:
    return _counts(project.knowledge, project.knowledge.revision())._asdict()


def find_knowledge(project: Project, shelf: Shelf, typed: str) -> list[Entry]:
    lists, typed = KnowledgeLists(project.database), typed.strip()
    if shelf == "entities":
        entities = SourceStore(project.database).entities_like(typed, LISTED) if typed else lists.entities(LISTED)
        names = _names(project, entities)
        return [Entry(entity, names.get(entity, entity)) for entity in entities]
    if shelf == "relations":
        relations = _relations(project.database, project.knowledge.revision()).items()
        return [Entry(name, name, f"{n:,}") for name, n in relations if name_key(typed) in name_key(name)][:LISTED]
    found = {number: Entry(number, title) for number, title in lists.titles_holding(typed, LISTED).items()}
    for sentence in project.knowledge.search(typed, LISTED):
        found.setdefault(sentence.document, Entry(sentence.document, sentence.title, sentence.text))
    return list(found.values())[:LISTED]


def facts_of(project: Project, shelf: Literal["entities", "relations"], key: str, limit: int) -> Facts:
    limit, lists = min(max(limit, 1), MOST_FACTS), KnowledgeLists(project.database)
    parts = ["head", "tail"] if shelf == "entities" else ["relation"]
    facts = list(dict.fromkeys(fact for part in parts for fact in lists.facts_with(part, key, limit + 1)))
    names = _names(project, (end for fact in facts[:limit] for end in (fact.head, fact.tail)))
    about = project.knowledge.sentences_about(names.get(key, key), LISTED) if shelf == "entities" else []
    documents = {one.document: Entry(one.document, one.title, one.text) for one in reversed(about)}
    return Facts(facts[:limit], len(facts) > limit, names, list(documents.values())[::-1])


def stored_document(project: Project, number: int) -> Document:
    if document := KnowledgeLists(project.database).document(number):
        return document
    raise HoplensError("That document is no longer in the project.")


@lru_cache(maxsize=1)
def _counts(knowledge: KnowledgeStore, _revision: int) -> KnowledgeCounts:
    return knowledge.counts()


@lru_cache(maxsize=1)
def _relations(database: Database, _revision: int) -> dict[str, int]:
    return KnowledgeLists(database).relations()


def _names(project: Project, entities: Iterable[str]) -> dict[str, str]:
    identifiers = list(filter(is_id, entities))
    if not identifiers:
        return {}
    from ...model.views.named import Named

    named = Named(project.knowledge)
    return {identifier: named.introduce(identifier, "") for identifier in identifiers}
