"""The hops that lead on from a group of entities, through facts and through sentences."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...annotations import DocumentSentence, Evidence, Fact, Hop, Settings, name_key
from ...annotations.knowledge import bare_title
from ..knowledge import Knowledge
from ..runtime.analysis.analyzer import Analysis
from ..runtime.model import Model
from .corrected import Corrections, analyses
from .statements import kind_words, statements

MAX_FACTS = 5000  # of one hop
MAX_MEMBERS_READ = 6  # of a group, how many have their sentences analysed
SENTENCES_PER_MEMBER = 8
MAX_SENTENCES = 120  # of one run
TEXT_TRUST = 0.05  # beside facts: what is extracted from text is often wrong, or only part of the truth
_INFLECTION = re.compile(r"(?<=\w\w)(\w)\1?(?:ing|ed|es|s)$")


class Edge(NamedTuple):
    source: str
    target: str
    evidence: Evidence


class Retriever:
    """Lives for one run."""

    def __init__(self, knowledge: Knowledge, settings: Settings, model: Model, corrections: Corrections) -> None:
        self.knowledge, self.model, self.corrections = knowledge, model, corrections
        self.uses_facts = settings.sources != "text"
        self.uses_text = settings.sources != "kb" and knowledge.has_documents()
        self.layers = settings.layers
        self.analyses: dict[DocumentSentence, Analysis] = {}
        self._about: dict[str, list[DocumentSentence]] = {}
        self._spelt: dict[str, list[str]] = {}  # names that only text has, each as it was first met
        self._stated: dict[DocumentSentence, list[Fact]] = {}
        self._people: dict[tuple[int, str], str] = {}  # by document and surname
        self._wordings: dict[tuple[str, ...], str] = {}  # "stars" and "starring" are one relation
        self.known: set[str] = set()  # of the entities in text, those that facts or titles name too

    def hops_from(self, members: Sequence[str]) -> dict[Hop, float]:
        """Each with how far it can be trusted."""
        from_facts = self.knowledge.hops_from(members) if self.uses_facts else []
        self._read(members[:MAX_MEMBERS_READ])
        return dict.fromkeys(self._in_text(members), TEXT_TRUST if from_facts else 1.0) | dict.fromkeys(from_facts, 1.0)

    def follow(self, members: Sequence[str], hop: Hop, limit: int = MAX_FACTS) -> list[Edge]:
        facts = self.knowledge.follow(members, hop, limit) if self.uses_facts else []
        return [Edge(*hop.ends(fact), Evidence(fact)) for fact in facts] + self._in_text(members).get(hop, [])

    def sentences_about(self, entity: str) -> list[DocumentSentence]:
        if entity not in self._about:
            found = self.knowledge.sentences_about(entity, SENTENCES_PER_MEMBER) if self.uses_text else []
            self._about[entity] = found
        return self._about[entity]

    def _in_text(self, members: Sequence[str]) -> dict[Hop, list[Edge]]:
        edges = defaultdict(list)
        for member in members[:MAX_MEMBERS_READ]:
            for sentence in self.sentences_about(member):
                for fact in self._stated.get(sentence, ()):
                    if fact.head != fact.tail and member in (fact.head, fact.tail):
                        hop = Hop(self._wording(fact.relation), inverse=member == fact.tail)
                        edges[hop].append(Edge(*hop.ends(fact), Evidence(sentence=sentence)))
        return edges

    def _wording(self, relation: str) -> str:
        first, *rest = relation.split(" ")
        return self._wordings.setdefault((_INFLECTION.sub(r"\1", first), *rest), relation)

    def _read(self, members: Sequence[str]) -> None:
        about = dict.fromkeys(sentence for member in members for sentence in self.sentences_about(member))
        unread = [sentence for sentence in about if sentence not in self.analyses][: MAX_SENTENCES - len(self.analyses)]
        if not unread:
            return
        texts = [sentence.text for sentence in unread]
        self.analyses |= zip(unread, analyses(texts, self.model, self.corrections(texts), self.layers), strict=True)
        analysed = [self.analyses[sentence].sentence for sentence in unread]
        keys = {key for s in analysed for span in s.entities for key in _keys(s.text_of(span.range))}
        keys |= {name_key(s.words[index]) for s in analysed for index in kind_words(s)}
        for member in members:
            self._spelt.setdefault(name_key(member), [member])
        known = self.knowledge.entities_named(keys)
        self.known.update(*known.values())
        named = self._spelt | known
        for sentence, analysis in zip(unread, analysed, strict=True):
            entities = {
                span.range: span.entity or _entity(analysis.text_of(span.range), sentence.title, named)
                for span in analysis.entities
            }
            for span in analysis.entities:
                if span.label == "PER" and not span.entity:
                    entities[span.range] = self._in_full(entities[span.range], sentence)
            kinds = {i: _entity(analysis.words[i], sentence.title, named) for i in kind_words(analysis)}
            self._stated[sentence] = list(dict.fromkeys(statements(analysis, sentence.title, entities, kinds)))

    def _in_full(self, person: str, sentence: DocumentSentence) -> str:
        """A surname alone is the person whom the document has named before."""
        *first_names, surname = name_key(person).split() or [""]
        if first_names:
            self._people[sentence.document, surname] = person
        return self._people.get((sentence.document, surname), person)


def _keys(mention: str) -> tuple[str, str]:
    return name_key(mention), name_key(mention).removeprefix("the ")


def _entity(mention: str, title: str, named: dict[str, list[str]]) -> str:
    """A name that nothing else knows is an entity of its own."""
    if name_key(bare_title(title)) in _keys(mention):
        return title
    known = [entity for key in _keys(mention) for entity in named.get(key, ())]
    return known[0] if known and mention not in known else mention
