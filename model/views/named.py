"""Entities by their names, where the knowledge holds identifiers."""

from collections.abc import Collection, Iterable, Mapping

from ...annotations import LABEL, DocumentSentence, Fact, Hop
from ...annotations.identifiers import bare_id, is_id, local_name
from ..knowledge import Knowledge
from .base import KnowledgeView

LABELS_READ = 20  # of one entity, on average


class Named(KnowledgeView):
    """Lives for one run. Of entities that share a name, all but the first to be met have their identifier after it."""

    def __init__(self, under: Knowledge) -> None:
        super().__init__(under)
        self._name_of: dict[str, str] = {}
        self._id_of: dict[str, str] = {}
        self._label_of: dict[str, str] = {}

    def id_of(self, name: str) -> str | None:
        return self._id_of.get(name)

    def label_of(self, name: str) -> str:
        """Without the identifier that may tell it apart."""
        return self._label_of.get(name, name)

    def introduce(self, entity: str, label: str) -> str:
        """The entity's name. `label` serves where the knowledge has none."""
        self._learn([entity], {entity: label})
        return self._name_of.get(entity, entity)

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        found = dict(sorted(self.under.entities_named(keys).items()))
        self._learn((entity for entities in found.values() for entity in entities), {})
        return {key: list(dict.fromkeys(self._name_of.get(e, e) for e in entities)) for key, entities in found.items()}

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        return self.under.hops_from(self._stored(entities))

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        facts = self.under.follow(self._stored(entities), hop, limit)
        addresses = {fact.tail: bare_id(fact.tail) for fact in facts if _points_outside(fact)}
        self._learn((end for fact in facts for end in (fact.head, fact.tail)), addresses)
        if not self._name_of:
            return facts
        name = self._name_of.get
        return [Fact(name(fact.head, fact.head), fact.relation, name(fact.tail, fact.tail)) for fact in facts]

    def sentences_about(self, entity: str, limit: int) -> list[DocumentSentence]:
        return self.under.sentences_about(self.label_of(entity), limit)

    def _stored(self, names: Collection[str]) -> Collection[str]:
        return [self._id_of.get(name, name) for name in names] if self._id_of else names

    def _learn(self, entities: Iterable[str], fallbacks: Mapping[str, str]) -> None:
        new = [entity for entity in dict.fromkeys(filter(is_id, entities)) if entity not in self._name_of]
        facts = self.under.follow(new, Hop(LABEL), LABELS_READ * len(new)) if new else []
        labels = {fact.head: fact.tail for fact in reversed(facts)}
        for entity in new:
            label = labels.get(entity) or fallbacks.get(entity) or local_name(entity)
            name = next(name for name in (label, f"{label} ({local_name(entity)})", entity) if name not in self._id_of)
            self._name_of[entity], self._id_of[name], self._label_of[name] = name, entity, label


def _points_outside(fact: Fact) -> bool:
    """As a home page does, whose last part is no name for it."""
    if not (fact.tail.startswith("<") and fact.head.startswith("<") and is_id(fact.tail)):
        return False
    return fact.tail.split("/", 3)[2:3] != fact.head.split("/", 3)[2:3]
