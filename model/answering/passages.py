"""Finds the text to read, hop by hop: what the question names or resembles, then what the likeliest sentences name."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ...annotations import DocumentSentence, Evidence, Sentence, Settings, name_key
from ...annotations.knowledge import bare_title
from ...annotations.trace import Passage, Way
from ..confidence import sigmoid
from ..knowledge import Knowledge
from ..pool_features import PoolItem, plausibility, within_words
from ..runtime.model import Model
from .ranking import ranked_sentences
from .screening import Screened, Screener

SEARCHED = 24  # sentences
FIRST_PASSAGES, ONWARD_PASSAGES = 5, 3  # found by words: for the question, and for each sentence that is followed
FOLLOWED = 3  # of the likeliest sentences, at each hop
WORTH_FOLLOWING = 0.2  # the probability of being evidence. The likeliest sentence is followed whatever its own
MAX_SENTENCES = 140
GIVEN_WORDS, GIVEN_SHARE = 560, 0.5  # of its own paragraphs, a question is read with the larger
_NAME = re.compile(r"[A-Z][\w'.&-]*(?: (?:(?:of|the|and|de|in|for) ){0,2}[A-Z0-9][\w'.&-]*)*")


class Passages:
    """Lives for one run. `items` are in the pool from the start."""

    def __init__(self, model: Model, question: Sentence, items: Sequence[PoolItem] = ()) -> None:
        self.model, self.question = model, question
        self._facts = [item for item in items if item.evidence.fact]
        self._first_paragraph = 1 + max((item.paragraph for item in self._facts), default=0)
        self._sentences = {sentence: item for item in items if (sentence := item.evidence.sentence)}
        self._found = {s.document: Passage(s.document, s.title, 1, "path") for s in self._sentences}
        self._screener = Screener(model, question)

    def add(
        self, sentences: Iterable[DocumentSentence], way: Way, hop: int = 1, source: DocumentSentence | None = None
    ) -> None:
        for sentence in sentences:
            if sentence.text.strip() and sentence not in self._sentences:
                self._sentences[sentence] = PoolItem(Evidence(sentence=sentence), 0)
                self._found.setdefault(sentence.document, Passage(sentence.document, sentence.title, hop, way, source))

    def pin(self, pinned: Sequence[Evidence]) -> None:
        self.add((evidence.sentence for evidence in pinned if evidence.sentence), "pinned")
        held = {item.evidence for item in self._facts}
        self._facts += [PoolItem(evidence, -1) for evidence in pinned if evidence.fact and evidence not in held]

    def add_given(self, sentences: Sequence[DocumentSentence]) -> None:
        """A question's own paragraphs, less the sentences that nothing connects with it."""
        pool = [PoolItem(Evidence(sentence=one), one.document) for one in sentences if one.text.strip()]
        words = max(GIVEN_WORDS, GIVEN_SHARE * sum(len(one.text.split()) for one in sentences))
        kept = within_words(pool, plausibility(self.question.text, pool), words) if pool else ()
        self.add(filter(None, (pool[index].evidence.sentence for index in kept)), "given")

    def search(self, knowledge: Knowledge, settings: Settings) -> None:
        hits = ranked_sentences(
            self.model, self.question.text, knowledge.search(self.question.text, SEARCHED), settings.ranking
        )
        self._add_around(hits, FIRST_PASSAGES, knowledge, "words")
        followed: set[DocumentSentence] = set()
        for hop in range(2, settings.max_hops + 1):
            leads = [lead for lead in self._leads() if lead not in followed]
            if not leads:
                return
            followed.update(leads)
            for lead in leads:
                self._follow(lead, hop, knowledge)

    def screened(self) -> Screened | None:
        items = self._facts + [
            PoolItem(item.evidence, self._first_paragraph + sentence.document, item.carried, item.on_best_path)
            for sentence, item in sorted(self._sentences.items())
        ]
        return self._screener.screen(items) if items else None

    def read(self, screened: Screened) -> tuple[Passage, ...]:
        """What was found, for the trace."""
        chances: dict[int, list[float]] = {document: [] for document in self._found}
        for item, chance in zip(screened.items, sigmoid(screened.odds).tolist(), strict=True):
            if sentence := item.evidence.sentence:
                chances[sentence.document].append(chance)
        return tuple(
            Passage(one.document, one.title, one.hop, one.way, one.source, len(own), round(max(own), 4))
            for one, own in zip(self._found.values(), chances.values(), strict=True)
        )

    def _leads(self) -> list[DocumentSentence]:
        if len(self._sentences) >= MAX_SENTENCES or not (screened := self.screened()):
            return []
        best = np.argsort(-screened.odds, kind="stable")[:FOLLOWED]
        worthy = [place for place in best if place == best[0] or sigmoid(screened.odds[place]) >= WORTH_FOLLOWING]
        return [sentence for place in worthy if (sentence := screened.items[place].evidence.sentence)]

    def _follow(self, lead: DocumentSentence, hop: int, knowledge: Knowledge) -> None:
        """By the names that the sentence brings in, with the words of the question that it leaves unanswered."""
        asked, told = name_key(self.question.text), name_key(f"{bare_title(lead.title)} {lead.text}")
        names = [name_key(name) for name in (bare_title(lead.title), *_NAME.findall(lead.text))]
        names = [name for name in dict.fromkeys(names) if f" {name} " not in f" {asked} "]
        if not names:
            return
        unanswered = [word for word in asked.split() if f" {word} " not in f" {told} "]
        hits = knowledge.search(" ".join([*names, *unanswered]), SEARCHED)
        titles = [title for found in knowledge.entities_named(names).values() for title in found]
        hits += [
            opening for title in titles for opening in knowledge.sentences_about(title, 1) if opening.title == title
        ]
        hits = [hit for hit in hits if hit.document != lead.document]
        named = [hit for hit in hits if f" {name_key(bare_title(hit.title))} " in f" {told} "]
        self._add_around(named, ONWARD_PASSAGES, knowledge, "name", hop, lead)
        self._add_around(hits, ONWARD_PASSAGES - bool(named), knowledge, "words", hop, lead)

    def _add_around(
        self, hits: Sequence[DocumentSentence], count: int, knowledge: Knowledge, way: Way, hop: int = 1,
        source: DocumentSentence | None = None,
    ) -> None:  # fmt: skip
        """The first `count` hits that are new, each with its neighbours."""
        for hit in hits:
            if count and hit not in self._sentences and len(self._sentences) < MAX_SENTENCES:
                self.add(knowledge.sentences_around(hit), way, hop, source)
                count -= 1
