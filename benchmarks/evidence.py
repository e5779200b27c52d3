"""What each part of QFE is worth, and whether the cited evidence is what the answer rests on."""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from statistics import mean

import numpy as np
import splits
from figures import Figure, report
from msgspec.structs import replace

from hoplens.annotations import Document, Evidence, Question, RunInputs, Sentence, Trace
from hoplens.annotations.formats import read_facts
from hoplens.annotations.formats.document_json import document_from_sentences
from hoplens.annotations.tokens import tokenized
from hoplens.app.jobs import in_threads
from hoplens.model import Knowledge, MemoryKnowledge, Model, load_model, run
from hoplens.model.answering.extraction import Extractor
from hoplens.model.answering.passages import Passages
from hoplens.model.pool_layout import shortlisted
from hoplens.model.training.data.reading_questions import context_pool
from hoplens.model.views.edited import Edited

DATA = Path(__file__).parents[2] / "shared" / "data"
RERUN_EVERY = {"text": 4, "KB": 10}  # each question takes four runs
NOTHING = MemoryKnowledge()


def ablations(model: Model, data: Path, split: str) -> Iterator[Figure]:
    """Support F1 on HotpotQA. All four ways of picking use one model, in which each has a loss of its own."""

    def scores(question: Question) -> dict[str, float]:
        passages = Passages(model, tokenized(Sentence(question.text)))
        passages.add_given(MemoryKnowledge((), question.context).sentences)
        screened = passages.screened()
        assert screened
        listed = np.array(shortlisted(screened.worded, screened.odds, model.encoder.pieces))
        extractor = Extractor(model, screened.worded.only(listed.tolist()), screened.odds[listed])
        chains = extractor.extract(lambda _: True), extractor.extract(lambda picks: len(picks) == min(2, len(listed)))
        whole, two = (listed[list(chain.picked if chain else ())] for chain in chains)
        picked = {
            "QFE": whole,
            "QFE without end-of-evidence": two,
            "independent": listed[_likely(extractor.odds)],
            "independent, paragraphs apart": _likely(screened.odds),
        }
        gold = {(reference.title, reference.sentence) for reference in question.evidence_sentences}
        is_gold = np.array([(s.title, s.position) in gold for item in screened.items if (s := item.evidence.sentence)])
        f1 = {name: 200 * is_gold[own].sum() / (len(gold) + len(own)) for name, own in picked.items()}
        by_size = {f"{name}, {min(len(gold), 4)}{'+' * (len(gold) > 3)} sentences": f1[name] for name in f1}
        return f1 | by_size | {"recall of the shortlist": 100 * is_gold[listed].sum() / len(gold)}

    columns = defaultdict(list)
    for row in in_threads(scores, splits.questions(data, "hotpotqa", split)):
        for name, value in row.items():
            columns[name].append(float(value))
    for name, values in sorted(columns.items()):
        yield Figure(f"{name} ({len(values)})", mean(values))


def _likely(odds: np.ndarray) -> np.ndarray:
    """Those over even odds, and at least the best two: every question has two."""
    return np.union1d(np.flatnonzero(odds > 0), np.argsort(-odds)[:2])


def text_faithfulness(model: Model, data: Path, split: str) -> Iterator[Figure]:
    def reruns(question: Question) -> dict[str, bool]:
        trace = _ask(question, model, NOTHING)
        everything = [item.evidence for item in context_pool(question.context)]
        kept = _variants(trace, everything) | {"without the evidence": set(everything) - set(trace.evidence)}
        contexts = {name: _with_only(question.context, evidence) for name, evidence in kept.items()}
        return {
            name: _survives(trace, _ask(replace(question, context=own), model, NOTHING))
            for name, own in contexts.items()
        }

    questions = splits.questions(data, "hotpotqa", split)[:: RERUN_EVERY["text"]]
    return _survival("HotpotQA", list(in_threads(reruns, questions)))


def kb_faithfulness(model: Model, data: Path, split: str) -> Iterator[Figure]:
    """The random chain is drawn from the facts around the entities that the run reached."""
    whole, rows = MemoryKnowledge(read_facts(data / "metaqa/kb.txt.gz")), []
    for question in splits.questions(data, "metaqa", split)[:: RERUN_EVERY["KB"]]:
        if (trace := _ask(question, model, whole)).answers:
            reached = [node.members[0] for step in trace.steps for node in step.nodes if node.members]
            around = [Evidence(fact) for hop in whole.hops_from(reached) for fact in whole.follow(reached, hop, 10)]
            known: dict[str, Knowledge] = {
                name: MemoryKnowledge(evidence.fact for evidence in own if evidence.fact)
                for name, own in _variants(trace, around).items()
            }
            known["without the evidence"] = Edited(whole, trace.evidence, ())
            rows.append({name: _survives(trace, _ask(question, model, own)) for name, own in known.items()})
    return _survival("MetaQA", rows)


def _ask(question: Question, model: Model, knowledge: Knowledge) -> Trace:
    *_, trace = run(question, RunInputs(), model, knowledge)
    return trace


def _variants(trace: Trace, others: Sequence[Evidence]) -> dict[str, set[Evidence]]:
    drawn = random.Random(trace.question.text).sample(others, min(len(others), len(trace.evidence)))
    return {"with only the evidence": set(trace.evidence), "with a random chain": set(drawn)}


def _with_only(context: Sequence[Document], kept: Collection[Evidence]) -> tuple[Document, ...]:
    """The other sentences are emptied, so that these keep their numbers."""
    places = {(s.document, s.position) for evidence in kept if (s := evidence.sentence)}
    return tuple(
        document_from_sentences(one.title, [text * ((number, n) in places) for n, text in enumerate(one.sentences)])
        for number, one in enumerate(context)
    )


def _survives(before: Trace, after: Trace) -> bool:
    """Whether the first answer, which the chain is for, is still given."""
    return bool(before.answers) and before.answers[0].text in [answer.text for answer in after.answers]


def _survival(name: str, rows: Sequence[dict[str, bool]]) -> Iterator[Figure]:
    for variant in rows[0]:
        target = 95 if variant == "with only the evidence" else None
        yield Figure(f"{name} ({len(rows)}): answers kept {variant}", 100 * mean(row[variant] for row in rows), target)


def main() -> None:
    parts = {part.__name__: part for part in (ablations, text_faithfulness, kb_faithfulness)}
    parser = argparse.ArgumentParser(description=__doc__, parents=[splits.SPLIT])
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--weights", type=Path, help="by default, the shipped ones")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    model = load_model(options.weights)
    report("evidence", (figure for name in options.parts for figure in parts[name](model, options.data, options.split)))


if __name__ == "__main__":
    main()
