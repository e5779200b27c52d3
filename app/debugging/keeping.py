"""Keeping what a fork got right: its links as labels, and its answers and evidence as a regression case."""

from msgspec.structs import replace

from ...annotations import HoplensError, Question, Sentence, SentenceReference, Span, Trace
from ...annotations.work import Work
from ...db.questions import REGRESSION_CASES
from ...db.sources import SourceStore
from ..editing.actions import act, successor
from ..editing.items import item_for
from ..project import Project
from .runs import visible_run


def keep(project: Project, run: int, expected: str | None = None) -> str:
    """The run's answers are taken as right unless another is `expected`. Returns what was kept, in words."""
    trace = visible_run(project, run)
    case = _as_answered(project, trace) if expected is None else _expecting(trace.question, expected.strip())
    if not case.answers or not all(case.answers):
        raise HoplensError("There is no answer to keep. Give the one that you expect.")
    with project.database.write():
        if not project.labels.with_text(case.text, project.annotator):
            project.labels.add([Sentence(case.text)], REGRESSION_CASES)
        project.questions.keep_as_regression_case(case)
        linked = _keep_links(project, trace)
    evidence = ", with its evidence" if case.evidence_facts or case.evidence_sentences else ""
    return f"Kept as a regression case{evidence}." + " Its links are now labels of the question." * linked


def _expecting(question: Question, answer: str) -> Question:
    if answer in question.answers:
        return question
    return replace(
        question, answers=(answer,), answer_ids=(), evidence_facts=(), evidence_sentences=(), evidence_sets=()
    )


def _as_answered(project: Project, trace: Trace) -> Question:
    sources, assumed = SourceStore(project.database), trace.inputs.assumed_facts
    sentences = [
        SentenceReference(one.title, one.position)
        for one in (evidence.sentence for evidence in trace.evidence)
        if one and (trace.question.context or sources.document_titled(one.title) == one.document)
    ]
    return replace(
        trace.question,
        answers=tuple(answer.text for answer in trace.answers),
        answer_ids=(),
        evidence_facts=tuple(one.fact for one in trace.evidence if one.fact and one.fact not in assumed),
        evidence_sentences=tuple(sentences),
        evidence_sets=(),
        is_claim=trace.is_claim,
    )


def _keep_links(project: Project, trace: Trace) -> bool:
    """Whether the run had any of its own."""
    shown = item_for(project, trace.analysis).sentence
    spans = list(shown.entities)
    for override in trace.inputs.overrides if shown.words == trace.analysis.words else ():
        if override.action == "link" and override.mention:
            start, end = override.mention
            overlapping = [span for span in spans if span.start < end and start < span.end]
            label = overlapping[0].label if overlapping else project.labels.sets.all()["entities"][-1].name
            spans = [span for span in spans if span not in overlapping] + [Span(start, end, label, override.entity)]
        elif override.action == "unlink":
            linked = {link.mention for link in trace.links}
            spans = [span for span in spans if span.range in linked or span.label in ("TIME", "NUM")]
    if tuple(spans) == shown.entities:
        return False
    version = project.labels.with_text(shown.text, project.annotator)[0]
    confirmed = tuple(dict.fromkeys((*shown.confirmed, "entities")))
    spans = sorted((replace(span, confidence=None) for span in spans), key=lambda span: span.range)
    stored = version.work.sentence
    sentence = replace(
        shown, entities=tuple(spans), confirmed=confirmed, extras=stored.extras, document=stored.document
    )
    work = Work(sentence, "edited", version.work.flag, edited=True)
    act(project, "Keep a fork's links", [successor(version, work, project.annotator)])
    return True
