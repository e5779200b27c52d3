"""Follows the sentences that give an expected answer through gathering, screening, the chain and its reading."""

from collections.abc import Sequence
from functools import partial

from ...annotations import DocumentSentence, Evidence, Override, SentenceReference, Trace, name_key
from ...annotations.diagnosis import Diagnosis
from ...annotations.knowledge import bare_title
from ..answering.checking import asks_whether
from ..answering.run import Run
from ..scoring import subgraph_entities
from ..term_frequency import term_scores
from . import forks

SEARCHED = 50  # sentences


def sentences_giving(trace: Trace, expected: Sequence[str], whole: Run) -> list[DocumentSentence]:
    """The question's own evidence, if it has any. Or else the likeliest sentence that spells the answer out."""
    knowledge, question = whole.knowledge, trace.question
    cited = set(question.evidence_sets[0] if question.evidence_sets else question.evidence_sentences)
    if whole.context:
        known = whole.context.sentences
    else:
        known = [
            one for title in sorted({c.title for c in cited}) for one in knowledge.sentences_about(title, SEARCHED)
        ]
        known += knowledge.search(" ".join([question.text, *expected]), SEARCHED)
        known += [one for answer in expected for one in knowledge.sentences_about(answer, SEARCHED)]
    if given := [one for one in dict.fromkeys(known) if SentenceReference(one.title, one.position) in cited]:
        return given
    if trace.is_claim or asks_whether(trace.analysis):
        return []
    read = [evidence.sentence for evidence in (*trace.evidence, *trace.pool) if evidence.sentence]
    holding = [one for one in dict.fromkeys(read + known) if _names_any(one, expected)]
    reached = [link.entity for link in trace.links] + sorted(subgraph_entities(trace))[:SEARCHED]
    related = [one for one in holding if whole.context or one in read or _names_any(one, reached)]
    if not related:
        return []
    picked = [one for one in related if Evidence(sentence=one) in trace.evidence]
    return picked[:1] or [related[term_scores(question.text, [f"{s.title} {s.text}" for s in related]).argmax()]]


def lost_in_text(trace: Trace, expected: Sequence[str], sentences: Sequence[DocumentSentence]) -> Diagnosis:
    way = tuple(Evidence(sentence=sentence) for sentence in sentences)
    lost, unpicked = partial(Diagnosis, way=way), [evidence for evidence in way if evidence not in trace.evidence]
    if not way and not (trace.is_claim or asks_whether(trace.analysis)):
        return lost("not in the knowledge", f"No sentence of the question's paragraphs spells out “{expected[0]}”.")
    if not trace.evidence and not way:
        return lost("not retrieved", "Nothing was found that speaks of it.")
    if not unpicked:
        read_as = f"“{trace.answers[0].text}” was read from it" if trace.answers else "no answer was found in it"
        extra = [Override("drop", evidence=evidence) for evidence in trace.evidence if way and evidence not in way]
        fork = forks.adding(trace, "Drop the rest of the chain", *extra) if extra else None
        return lost("misread", f"The chain holds {'what is needed' if way else 'evidence'}, and {read_as}.", fork=fork)

    first, pin = unpicked[0], [Override("pin", evidence=evidence) for evidence in unpicked]
    assert first.sentence
    place = f"Sentence {first.sentence.position + 1} of “{first.sentence.title}”"
    fork = forks.adding(trace, "Pin it as evidence", *pin)
    if first in trace.left_out:
        return lost("not chosen", f"{place} was picked, and then left out when the chain was weighed alone.", fork=fork)
    if first in trace.pool and trace.picks:
        chance = max(pick.probabilities[trace.pool.index(first)] for pick in trace.picks)
        return lost("not chosen", f"{place} was not picked for the chain. Its best chance was {chance:.0%}.", fork=fork)
    if trace.question.context:
        return lost("filtered out", f"{place} did not pass the screening.", fork=fork)
    if any(passage.document == first.sentence.document for passage in trace.passages):
        return lost("filtered out", f"{place} did not reach the shortlist, though its document was found.", fork=fork)
    if trace.inputs.settings.sources == "kb":
        both = forks.setting(trace, "Use facts and text", sources="both")
        return lost("not retrieved", f"{place} gives it, and this run uses facts alone.", fork=both)
    return lost("not retrieved", f"{place} gives it, and was not among the text that was gathered.", fork=fork)


def _names_any(sentence: DocumentSentence, names: Sequence[str]) -> bool:
    text = f" {name_key(bare_title(sentence.title))} {name_key(sentence.text)} "
    return any(f" {key} " in text for name in names if (key := name_key(bare_title(name))))
