"""The knowledge as a fork sees it: without what it removes, and with the facts that it assumes."""

from collections.abc import Collection, Iterable

from ...annotations import DocumentSentence, Evidence, Fact, Hop
from ..knowledge import Knowledge
from ..memory import MemoryKnowledge
from .base import KnowledgeView


class Edited(KnowledgeView):
    def __init__(self, under: Knowledge, removed: Collection[Evidence], assumed: Iterable[Fact]) -> None:
        super().__init__(under)
        self._facts = {evidence.fact for evidence in removed if evidence.fact}
        self._sentences = {evidence.sentence for evidence in removed if evidence.sentence}
        self._assumed = MemoryKnowledge(assumed)

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        return self._assumed.entities_named(keys) | self.under.entities_named(keys)

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        thinned = {fact.relation for fact in self._facts}
        hops = {*self.under.hops_from(entities), *self._assumed.hops_from(entities)}
        return sorted(hop for hop in hops if hop.relation not in thinned or self.follow(entities, hop, 1))

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        facts = self._assumed.follow(entities, hop, limit) + self.under.follow(entities, hop, limit + len(self._facts))
        return [fact for fact in dict.fromkeys(facts) if fact not in self._facts][:limit]

    def sentences_about(self, entity: str, limit: int) -> list[DocumentSentence]:
        return self._kept(self.under.sentences_about(entity, limit + len(self._sentences)))[:limit]

    def sentences_around(self, sentence: DocumentSentence) -> list[DocumentSentence]:
        return self._kept(self.under.sentences_around(sentence))

    def search(self, text: str, limit: int) -> list[DocumentSentence]:
        return self._kept(self.under.search(text, limit + len(self._sentences)))[:limit]

    def _kept(self, sentences: list[DocumentSentence]) -> list[DocumentSentence]:
        return [sentence for sentence in sentences if sentence not in self._sentences]
