"""Knowledge held in memory: a question's own context, or a training set's knowledge base."""

import heapq
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice

from ..annotations import ALIAS, LABEL, Document, DocumentSentence, Fact, Hop, name_key
from ..annotations.knowledge import NAMING, NEAR, names_given
from ..annotations.tokens import split_into_sentences


class MemoryKnowledge:
    def __init__(self, facts: Iterable[Fact] = (), documents: Iterable[Document] = (), language: str = "en") -> None:
        self._named: dict[str, dict[str, None]] = defaultdict(dict)
        self._facts: dict[str, dict[Hop, list[Fact]]] = defaultdict(lambda: defaultdict(list))
        rows = {(fact.head, fact.relation, fact.tail): fact for fact in facts}
        for name, entity in names_given(rows):
            self._named[name_key(name)][entity] = None
        for (head, relation, tail), fact in rows.items():
            if relation != ALIAS:
                self._facts[head][Hop(relation)].append(fact)
            if relation not in NAMING:
                self._facts[tail][Hop(relation, True)].append(fact)

        self.sentences = [
            DocumentSentence(number, position, document.title, text)
            for number, document in enumerate(documents)
            for position, text in enumerate(split_into_sentences(document, language).sentences)
        ]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(self.sentences):
            self._named[name_key(sentence.title)][sentence.title] = None
            for word in set(name_key(f"{sentence.title} {sentence.text}").split()) if sentence.text else ():
                self._holding[word].append(index)

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        return {key: sorted(self._named[key]) for key in keys if key in self._named}

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        return sorted({hop for entity in entities for hop in self._facts.get(entity, ())} - {Hop(LABEL)})

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        facts = (fact for entity in sorted(entities) for fact in self._facts.get(entity, {}).get(hop, ()))
        return list(islice(facts, limit))

    def has_documents(self) -> bool:
        return bool(self.sentences)

    def sentences_about(self, entity: str, limit: int) -> list[DocumentSentence]:
        key = name_key(entity)
        rarest = min((self._holding.get(word, []) for word in key.split()), key=len, default=[])
        found = [self.sentences[index] for index in rarest]
        elsewhere = (s for s in found if s.title != entity and f" {key} " in f" {name_key(s.text)} ")
        return ([s for s in found if s.title == entity] + list(islice(elsewhere, limit)))[:limit]

    def sentences_around(self, sentence: DocumentSentence) -> list[DocumentSentence]:
        place = bisect_left(self.sentences, sentence)
        first = place - sentence.position
        near = [self.sentences[first], *self.sentences[max(first + 1, place - NEAR) : place + NEAR + 1]]
        return [other for other in near if other.document == sentence.document and other.text]

    def search(self, text: str, limit: int) -> list[DocumentSentence]:
        scores: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(name_key(text).split()):
            if holders := self._holding.get(word):
                rarity = math.log(1 + len(self.sentences) / len(holders))
                for index in holders:
                    scores[index] += rarity
        return [self.sentences[index] for index in heapq.nsmallest(limit, scores, key=lambda i: (-scores[i], i))]
