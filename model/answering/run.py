"""A run: a pure function from a question and its inputs to a trace."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...annotations import Answer, HoplensError, Question, RunInputs, Sentence, Trace
from ...annotations.identifiers import bare_id
from ...annotations.tokens import tokenized
from ...annotations.trace import TRACE_FORMAT
from ..knowledge import Knowledge
from ..memory import MemoryKnowledge
from ..pool_features import PoolItem
from ..runtime.model import Model
from ..views.base import WithHalfTheFacts, WithOtherFacts
from ..views.edited import Edited
from ..views.flattened import Flattened
from ..views.named import Named
from .answer import SURE, answered_by_a_path, answered_by_reading, needs_no_reading
from .checking import asks_whether, is_statement
from .computed import LEAST_SCORE, answered_by_operators
from .conditions import Start, conditions_of, starts_of
from .corrected import Corrections, analyses, no_corrections
from .expansion import Expansion
from .given_topics import given_links, introduce_topics
from .linking import (
    Names,
    class_links,
    fitted_to_names,
    has_an_unknown_name,
    is_common_noun,
    known_names,
    links_of,
    misspelt_names,
    names_behind_adjectives,
    names_in_text,
    plain_names,
)
from .overriding import relabelled, relinked
from .passages import MAX_SENTENCES, Passages
from .paths import Path
from .pool import facts_to_check, path_items, rivals
from .reasoning import Subgraph, propose
from .relevance import accounts_for_the_question
from .retrieval import Retriever
from .screening import Screened
from .verdict import judged

MAX_QUESTION_CHARACTERS = 1000
MAX_QUESTION_PIECES = 240  # so that half the encoder's window is left for the paragraph beside it
MAX_CHECKED_HOPS = 16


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
        self.model, self.settings = model, inputs.settings
        if self.settings.skip_chance is None and model.skip_chance:
            inputs = replace(inputs, settings=replace(self.settings, skip_chance=model.skip_chance))
        self.context = MemoryKnowledge(question.facts, question.context, model.language) if question.context else None
        if question.facts:
            knowledge = WithOtherFacts(knowledge, MemoryKnowledge(question.facts))
        knowledge = self.context or knowledge
        self._named = Named(Flattened(WithHalfTheFacts(knowledge) if self.settings.half_the_facts else knowledge))
        introduce_topics(question, self._named)
        removed, assumed = inputs.evidence_to("remove"), inputs.assumed_facts
        self.knowledge: Knowledge = Edited(self._named, removed, assumed) if removed or assumed else self._named
        self._is_read_alone = bool(self.context) and not question.facts
        self.retriever = Retriever(
            self.knowledge,
            replace(self.settings, sources="text") if self._is_read_alone else self.settings,
            model,
            corrections,
        )

        corrected = relabelled(question.text, inputs.overrides) or corrections([question.text])
        (self.asked,) = analyses([question.text], model, corrected, self.settings.layers)
        has_marked = any(own.entities or "entities" in own.confirmed for own in corrected.values())
        self.names = names = self._names_in(self.asked.sentence)
        analysis = fitted_to_names(self.asked.sentence, names, only_marked=has_marked)
        given = question.topic_entities
        links = given_links(question, analysis, names, self._named) if given else links_of(analysis, names)
        links = relinked(analysis, links, inputs.overrides)
        # A person's link may name an identifier.
        links = tuple(replace(link, entity=self._named.introduce(link.entity, "")) for link in links)
        # A context is read, not computed on.
        conditions = [] if self.context else conditions_of(analysis, links, plain_names(analysis, names, links))
        if (
            any(not c.is_doubtful for c in conditions)
            and all(is_common_noun(analysis, link) for link, _ in starts_of(analysis, links, conditions))
            and not has_an_unknown_name(analysis, links)  # it would narrow the class, and could not
        ):
            classes = [link for link in class_links(analysis, self.knowledge) if link not in links]
            links += relinked(analysis, classes, [one for one in inputs.overrides if one.action == "unlink"])
        self.conditions = conditions
        starts = starts_of(analysis, links, conditions) if not self.context else [Start(k, (k.entity,)) for k in links]
        if self._is_read_alone:  # all of it is read, so there is nothing to expand towards
            starts = []
        self.expansion = Expansion(analysis, starts, conditions, inputs, model, self.retriever)
        is_claim = question.is_claim or (not self.context and is_statement(analysis))
        entries = tuple(self.expansion.queues.entries)
        self.trace = Trace(TRACE_FORMAT, question, inputs, analysis, links, entries, is_claim=is_claim)

    def expand(self) -> Iterator[Trace]:
        for step in self.expansion.steps():
            self.trace = replace(
                self.trace, entries=tuple(self.expansion.queues.entries), steps=(*self.trace.steps, step)
            )
            yield self.trace
        self.trace = replace(self.trace, stop_reason=None if self._is_read_alone else self.expansion.stop_reason)

    def reason(self) -> Subgraph:
        subgraph = Subgraph(self.expansion.visited, self.expansion.tree.threshold, self.retriever.known)
        proposals = propose(
            self.model, self.asked, subgraph, self.retriever.analyses, self.settings.ranking == "learned"
        )
        self.trace = replace(self.trace, proposals=tuple(proposals))
        return subgraph

    def pool(self) -> Screened | None:
        return self._screened(path_items(rivals(self.trace.proposals)))

    def answer(self) -> Trace:
        trace = self._answered()
        picked = [] if trace.operator_inputs else [one.sentence for one in trace.evidence if one.sentence]
        around = sorted({other for sentence in picked for other in self.knowledge.sentences_around(sentence)})
        return replace(trace, answers=tuple(map(self._identified, trace.answers)), surroundings=tuple(around))

    def _identified(self, answer: Answer) -> Answer:
        identifier = self._named.id_of(answer.entity or "")
        return replace(answer, text=self._named.label_of(answer.text), id=bare_id(identifier)) if identifier else answer

    def _answered(self) -> Trace:
        paths = {path.id: path for path in self.expansion.visited}
        if self.trace.is_claim or (not self.context and asks_whether(self.trace.analysis)):
            screened = self._screened(facts_to_check(self.trace.question.text, self._paths_to_check()))
            return judged(self.trace, screened, self.model)
        if found := self._answered_by_paths(paths, SURE):
            has_facts = any(edge.evidence.fact for path in paths.values() for edge in path.edges)
            if has_facts or not self.retriever.uses_text or needs_no_reading(found):
                return found
        screened = self.pool()
        read = answered_by_reading(self.trace, screened, self.model, paths) if screened else self.trace
        found = None if read.answers else self._answered_by_paths(paths, LEAST_SCORE)
        if found and found.answers and accounts_for_the_question(found, found.proposals[0]):
            return found
        if read.answers or (screened and read.links):
            return read
        if not read.links:
            return replace(read, no_answer="Nothing in the question names an entity or a document that is known.")
        starts = " or ".join(link.entity for link in self.trace.links)
        return replace(self.trace, no_answer=f"Nothing that is known about {starts} covers enough of the question.")

    def _answered_by_paths(self, paths: dict[str, Path], least: float) -> Trace | None:
        if self.context:
            return None
        if self.trace.links and not paths:
            reason = "The question names only what to exclude or to compare with. Say what to choose from, too."
            return replace(self.trace, no_answer=reason)
        if computed := answered_by_operators(self.trace, paths):
            return computed
        dropped = set(self.trace.inputs.evidence_to("drop"))
        self.trace = replace(self.trace, proposals=tuple(p for p in self.trace.proposals if dropped.isdisjoint(p.path)))
        return (
            None if self.trace.inputs.evidence_to("pin") else answered_by_a_path(self.trace, self.model, paths, least)
        )

    def _paths_to_check(self) -> list[Path]:
        """Each start's likeliest hops too: what refutes a claim need not cover it."""
        tree = self.expansion.tree
        hops = [child for start in tree.starts for child in start.children if not (child.condition or child.banned)]
        likeliest = sorted(hops, key=lambda path: -path.probability)[:MAX_CHECKED_HOPS]
        for path in likeliest:
            tree.open(path)
        return [*self.expansion.visited, *likeliest]

    def _names_in(self, analysis: Sentence) -> Names:
        names = known_names(analysis, self.knowledge)
        if not self.context:
            names |= names_behind_adjectives(analysis, names, self.knowledge)
            names |= names_in_text(analysis, names, self.knowledge) if self.retriever.uses_text else {}
            names |= misspelt_names(analysis, names, self.knowledge)
        return names

    def _screened(self, items: Sequence[PoolItem]) -> Screened | None:
        """`items`, and the text that is found besides."""
        passages = Passages(self.model, self.trace.analysis, items)
        passages.pin(self.trace.inputs.evidence_to("pin"))
        if self.context and len(self.context.sentences) <= MAX_SENTENCES:
            removed = {evidence.sentence for evidence in self.trace.inputs.evidence_to("remove")}
            passages.add_given([sentence for sentence in self.context.sentences if sentence not in removed])
        elif self.context or self.retriever.uses_text:
            for link in self.trace.links:
                passages.add(self.retriever.sentences_about(link.entity), "name")
            passages.search(self.knowledge, self.settings)
        if screened := passages.screened():
            self.trace = replace(self.trace, passages=passages.read(screened))
        return screened


def _check(text: str, model: Model) -> None:
    if not text.strip():
        raise HoplensError("The question is empty. Type one.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise HoplensError(f"The question has {len(text):,} characters; the limit is {MAX_QUESTION_CHARACTERS:,}.")
    pieces = model.encoder.pieces.count(tokenized(Sentence(text), model.language).words)
    if pieces > MAX_QUESTION_PIECES:
        raise HoplensError(f"The question has {pieces} word pieces; the limit is {MAX_QUESTION_PIECES}. Shorten it.")
