"""The analysis on its test sets, and its speed beside a spaCy pipeline."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np
import spacy
import splits
from figures import Figure, report
from processes import PROGRAM
from spacy.tokens import Doc

from hoplens.annotations import LAYERS, Sentence
from hoplens.annotations.completion import without_layers
from hoplens.annotations.formats import read_sentences
from hoplens.annotations.labels import COMPARATIVE, NEGATION, QUESTION_WORD, SUPERLATIVE
from hoplens.app import Project
from hoplens.model import Model, load_model
from hoplens.model import analysis_scoring as scoring
from hoplens.model.analysis_scoring import GoldSets, Judged, analysed, judge
from hoplens.model.answering.ranking import sentence_scores
from hoplens.model.training.data.analysis_sets import AnalysisSets
from hoplens.model.training.data.labelled_sentences import is_question, lower_cased, without_closing_mark
from hoplens.model.training.data.reading_questions import context_pool

DATA = Path(__file__).parents[2] / "shared" / "data"
SPACY_LAYERS = ("entities", "pos", "dependencies")
REPEATS = 3
TARGETS = {
    "UPOS": (96.4, "spaCy small 92.8; UDPipe 2 97.5, both as recorded"), "LAS": (86, "UDPipe 2 91.5, as recorded"),
    "Bracket F1": (78, "a BERT parser 84 to 92, as recorded"), "NER F1": (76, "spaCy small 58.7, as recorded"),
    "Mintaka span F1": (80, ""), "Relation F1": (60, ""),
}  # fmt: skip


def judged(model: Model, sets: GoldSets) -> Iterator[tuple[str, Judged]]:
    trees = analysed(model.analyze, sets.trees)
    measures = (
        ("UPOS", scoring.tags, trees),
        ("LAS", scoring.arcs, trees),
        ("Degree F1", scoring.feature(COMPARATIVE, SUPERLATIVE), trees),
        ("Question word F1", scoring.feature(QUESTION_WORD), trees),
        ("Negation F1", scoring.feature(NEGATION), trees),
        ("Bracket F1", scoring.brackets, analysed(model.analyze, sets.phrases)),
        ("NER F1", scoring.named_entities, analysed(model.analyze, sets.entities)),
    )
    for name, labels, pairs in measures:
        yield name, judge(labels, pairs)
        questions = [pair for pair in pairs if is_question(pair[0])]
        yield f"  on the {len(questions)} questions", judge(labels, questions)
        hasty = [without_closing_mark(lower_cased(gold)) for gold, _ in questions]
        yield "  on those in lower case, without the mark", judge(labels, analysed(model.analyze, hasty))
    for name, questions in (("Mintaka span F1", sets.mentions), ("  in lower case", map(lower_cased, sets.mentions))):
        yield name, judge(scoring.mentions, analysed(model.analyze, list(questions)))
    yield "Relation F1", scoring.judge_relations(model.analyze, sets.relations)


def scores(options: argparse.Namespace) -> Iterator[Figure]:
    sets = GoldSets(*(part[:: options.every] for part in getattr(AnalysisSets(options.data), options.split)()))
    found = {}
    for name, result in judged(load_model(options.weights), sets):
        found[name] = result.f1
        yield Figure(name, result.f1, *TARGETS.get(name, ()))
        if name in TARGETS and "Mintaka" not in name and result.suggestions:
            yield Figure("  calibration error", result.calibration_error)
    yield Figure("Mintaka: lost in lower case", found["Mintaka span F1"] - found["  in lower case"], 5, at_most=True)
    if not options.int8_only:
        for name, result in judged(load_model(options.weights, precision="fp32"), sets):
            if name in TARGETS:
                yield Figure(f"{name}: lost against fp32", result.f1 - found[name], 0.5, at_most=True)


def similarity(options: argparse.Namespace) -> Iterator[Figure]:
    """Of a HotpotQA question's two best-ranked sentences, the share that is evidence."""
    model, shares = load_model(options.weights), []
    for question in splits.questions(options.data, "hotpotqa", options.split)[:: 4 * options.every]:
        sentences = [item.evidence.sentence for item in context_pool(question.context)]
        cited = {(reference.title, reference.sentence) for reference in question.evidence_sentences}
        right = np.array([(sentence.title, sentence.position) in cited for sentence in sentences])
        shares.append(right[np.argsort(-sentence_scores(model, question.text, sentences), 0)[:2]].mean(0))
    for name, column in zip(("similarity", "term frequency", "the ranker"), np.array(shares).T, strict=True):
        yield Figure(f"Evidence in the top two of {len(shares)} questions, by {name}", 100 * mean(column))


def speed(options: argparse.Namespace) -> Iterator[Figure]:
    if not options.spacy:
        sys.exit("Name spaCy's en_core_web_sm, as a package or a folder, in SPACY_PIPELINE.")
    peer, folder = spacy.load(options.spacy, exclude=["lemmatizer"]), options.data / "ud-en-ewt"
    warming, sentences = (
        [without_layers(sentence, LAYERS) for sentence in read_sentences(folder / f"en_ewt-ud-{part}.conllu.gz")]
        for part in ("dev", "test")
    )
    with TemporaryDirectory() as scratch, Project.create(scratch, weights=options.weights) as project:

        def hoplens(layers: Sequence[str]) -> Callable[[list[Sentence]], object]:
            def run(given: list[Sentence]) -> object:
                project.model.encoder.pieces.of_word.cache_clear()  # or a repeat would know every word
                return list(project.analyze(given, layers))

            return run

        runs = {
            "spaCy": lambda given: list(peer.pipe(Doc(peer.vocab, sentence.words) for sentence in given)),
            "same": hoplens(SPACY_LAYERS),
            "all": hoplens(LAYERS),
        }
        for run in runs.values():
            run(warming[:300])
        turns = [[_seconds(run, sentences) for run in runs.values()] for _ in range(REPEATS)]
        words = sum(len(sentence.tokens) for sentence in sentences)
        theirs, ours, whole = (words / median(seconds) for seconds in zip(*turns, strict=True))
        cores = f"{len(os.sched_getaffinity(0))} cores"
        yield Figure(f"Words a second, NER, POS and dependencies, {cores}", ours, None, f"spaCy {theirs:.0f}")
        yield Figure("  as a multiple of spaCy's", ours / theirs, 1.5)
        yield Figure("Words a second, all layers", whole)
        one = [1000 * _seconds(runs["all"], [sentence]) for sentence in filter(is_question, sentences)]
        alone = [1000 * _seconds(runs["spaCy"], [sentence]) for sentence in filter(is_question, sentences)]
        yield Figure("Milliseconds for one question, all layers", median(one), None, f"spaCy {median(alone):.1f}")

        large = folder / "en_ewt-ud-train.conllu.gz"
        command = [PROGRAM, "-p", scratch, "analyze", large, "-o", Path(scratch, "analysed.jsonl")]
        seconds = _seconds(lambda _: subprocess.run(command, check=True, capture_output=True), [])
        words = sum(len(sentence.tokens) for sentence in read_sentences(large))
        yield Figure(f"`hoplens analyze`, all layers, seconds for {words:,} words", seconds)


def _seconds(run: Callable[[list[Sentence]], object], sentences: list[Sentence]) -> float:
    started = time.perf_counter()
    run(sentences)
    return time.perf_counter() - started


def main() -> None:
    parts = {part.__name__: part for part in (scores, similarity, speed)}
    parser = argparse.ArgumentParser(description=__doc__, parents=[splits.SPLIT])
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--weights", type=Path, help="by default, the shipped ones")
    parser.add_argument("--spacy", default=os.environ.get("SPACY_PIPELINE"), help="the peer's package or folder")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score every N-th item alone")
    parser.add_argument("--int8-only", action="store_true", help="do not compare with fp32")
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    report("analysis", (figure for name in options.parts for figure in parts[name](options)))


if __name__ == "__main__":
    main()
