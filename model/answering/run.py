"""A run: a pure function from a question and its inputs to a trace."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...annotations import DocumentSentence, HoplensError, Question, RunInputs, Sentence, Trace
from ...annotations.completion import completed
from ...annotations.tokens import tokenized
from ...annotations.trace import TRACE_FORMAT, Link
from ..knowledge import Knowledge
from ..memory import MemoryKnowledge
from ..pool_features import PoolItem
from ..runtime.model import Model
from .answer import answered, answered_by_operators
from .conditions import Start, conditions_of, starts_of
from .corrected import Corrections, no_corrections
from .expansion import Expansion
from .linking import class_links, fitted_to_names, given_links, is_common_noun, known_names, links_of, misspelt_names
from .pool import connected, gather_pool, rivals
from .ranking import ranked_sentences
from .reasoning import Subgraph, propose
from .retrieval import MAX_MEMBERS_READ, Retriever

MAX_QUESTION_CHARACTERS = 1000
MAX_QUESTION_PIECES = 240  # so that half the encoder's window is left for the paragraph beside it
SEARCHED_SENTENCES, KEPT_SENTENCES = 24, 10
MAX_CONTEXT_SENTENCES = 250  # of a longer context, those that best match the question are read


def run(
    question: Question, inputs: RunInputs, model: Model, knowledge: Knowledge, corrections: Corrections = no_corrections
) -> Iterator[Trace]:
    """Yields the trace so far after the analysis and after each step, and last the whole of it."""
    stages = Run(question, inputs, model, knowledge, corrections)
    yield stages.trace
    yield from stages.expand()
    stages.reason()
    yield stages.answer()


class Run:
    """The stages, apart, so that training can stop after any of them."""

    def __init__(
        self, question: Question, inputs: RunInputs, model: Model, knowledge: Knowledge, corrections: Corrections
    ) -> None:
        _check(question.text, model)
        self.model = model
        self.context = MemoryKnowledge((), question.context, model.language) if question.context else None
        self.knowledge = self.context or knowledge
        sources = "text" if self.context else inputs.settings.sources
        self.retriever = Retriever(self.knowledge, sources, model, corrections)

        correction = corrections([question.text]).get(question.text)
        ((suggestion, self.pooled),) = model.analyzer.analyze([correction or Sentence(question.text)])
        analysis = completed(correction, suggestion) if correction else suggestion
        has_marked = bool(correction and (correction.entities or "entities" in correction.confirmed))
        analysis, links = self._link(question, analysis, has_marked)
        conditions = [] if self.context else conditions_of(analysis, links)  # a context is read, not computed on
        if conditions and all(is_common_noun(analysis, link) for link, _ in starts_of(analysis, links, conditions)):
            links += tuple(link for link in class_links(analysis, self.knowledge) if link not in links)
        starts = starts_of(analysis, links, conditions) if not self.context else [Start(k, (k.entity,)) for k in links]
        self.expansion = Expansion(analysis, starts, conditions, inputs, model, self.retriever)
        self.trace = Trace(TRACE_FORMAT, question, inputs, analysis, links, tuple(self.expansion.queues.entries))

    def expand(self) -> Iterator[Trace]:
        for step in self.expansion.steps():
            self.trace = replace(
                self.trace, entries=tuple(self.expansion.queues.entries), steps=(*self.trace.steps, step)
            )
            yield self.trace
        self.trace = replace(self.trace, stop_reason=self.expansion.stop_reason)

    def reason(self) -> Subgraph:
        subgraph = Subgraph(self.expansion.visited, self.expansion.tree.threshold)
        proposals = propose(self.model, self.trace.analysis, self.pooled, subgraph)
        self.trace = replace(self.trace, proposals=tuple(proposals))
        return subgraph

    def pool(self) -> list[PoolItem]:
        return gather_pool(rivals(self.trace.proposals), self._retrieved())

    def answer(self) -> Trace:
        paths = {path.id: path for path in self.expansion.visited}
        if computed := answered_by_operators(self.trace, paths):
            return computed
        if self.trace.links and not paths:
            reason = "The question names only what to exclude or to compare with. Say what to choose from, too."
            return replace(self.trace, no_answer=reason)
        if pool := self.pool():
            return answered(self.trace, pool, self.model, paths)
        if not self.trace.links:
            return replace(self.trace, no_answer="Nothing in the question names an entity or a document that is known.")
        starts = " or ".join(link.entity for link in self.trace.links)
        return replace(self.trace, no_answer=f"Nothing that is known about {starts} covers enough of the question.")

    def _link(self, question: Question, analysis: Sentence, has_marked: bool) -> tuple[Sentence, tuple[Link, ...]]:
        names = known_names(analysis, self.knowledge)
        if not self.context:
            names |= misspelt_names(analysis, names, self.knowledge)
        analysis = fitted_to_names(analysis, names, only_marked=has_marked)
        if question.topic_entities:
            return analysis, tuple(given_links(analysis, question.topic_entities, names, self.knowledge))
        return analysis, tuple(links_of(analysis, names))

    def _retrieved(self) -> list[DocumentSentence]:
        text = self.trace.question.text
        if self.context:
            whole = len(self.context.sentences) <= MAX_CONTEXT_SENTENCES
            return self.context.sentences if whole else self.context.search(text, MAX_CONTEXT_SENTENCES)
        about = [sentence for link in self.trace.links for sentence in self.retriever.sentences_about(link.entity)]
        if not self.retriever.uses_text or not (about or self.trace.proposals):
            return []
        reached = [member for path in self.expansion.visited for member in path.members[:MAX_MEMBERS_READ]]
        found = [sentence for sentence in self.knowledge.search(text, SEARCHED_SENTENCES) if sentence not in about]
        return about + ranked_sentences(self.model, text, connected(found, reached, about))[:KEPT_SENTENCES]


def _check(text: str, model: Model) -> None:
    if not text.strip():
        raise HoplensError("The question is empty. Type one.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise HoplensError(f"The question has {len(text):,} characters; the limit is {MAX_QUESTION_CHARACTERS:,}.")
    pieces = model.encoder.pieces.count(tokenized(Sentence(text), model.language).words)
    if pieces > MAX_QUESTION_PIECES:
        raise HoplensError(f"The question has {pieces} word pieces; the limit is {MAX_QUESTION_PIECES}. Shorten it.")
