"""The view that changes nothing, and two small ones."""

import zlib
from collections.abc import Collection

from ...annotations import LABEL, DocumentSentence, Fact, Hop
from ..knowledge import Knowledge

SAMPLED = 24  # the chance that none of so many facts is kept is nil


class KnowledgeView:
    def __init__(self, under: Knowledge) -> None:
        self.under = under

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        return self.under.entities_named(keys)

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        return self.under.hops_from(entities)

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        return self.under.follow(entities, hop, limit)

    def has_documents(self) -> bool:
        return self.under.has_documents()

    def sentences_about(self, entity: str, limit: int) -> list[DocumentSentence]:
        return self.under.sentences_about(entity, limit)

    def sentences_around(self, sentence: DocumentSentence) -> list[DocumentSentence]:
        return self.under.sentences_around(sentence)

    def search(self, text: str, limit: int) -> list[DocumentSentence]:
        return self.under.search(text, limit)


class WithOtherFacts(KnowledgeView):
    """The documents stay."""

    def __init__(self, under: Knowledge, facts: Knowledge) -> None:
        super().__init__(under)
        self._facts = facts

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        return self.under.entities_named(keys) | self._facts.entities_named(keys)

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        return self._facts.hops_from(entities)

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        return self._facts.follow(entities, hop, limit)


class WithHalfTheFacts(KnowledgeView):
    """As in the paper's Table 1. Every name stays known."""

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        return [hop for hop in self.under.hops_from(entities) if self.follow(entities, hop, 1)]

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        return list(filter(is_in_the_half, self.under.follow(entities, hop, SAMPLED + 3 * limit)))[:limit]


def is_in_the_half(fact: Fact) -> bool:
    """By its ends alone, so that a fact and its reverse go together."""
    return fact.relation == LABEL or zlib.crc32("\t".join(sorted((fact.head, fact.tail))).encode()) % 1021 < 510
