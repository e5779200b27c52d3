"""What corrections teach. A simulated annotator applies public gold labels, through the calls that the app makes."""

import argparse
import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from figures import Figure, report
from msgspec.structs import replace

from hoplens.annotations import LAYERS, Sentence, sentence_from_words
from hoplens.annotations.choices import choices, differing_places
from hoplens.annotations.completion import without_layers
from hoplens.annotations.formats import read_questions, read_sentences
from hoplens.annotations.formats.tag_schemes import spans_from_tags
from hoplens.annotations.work import Work
from hoplens.app import Project
from hoplens.app.editing.actions import act, successor
from hoplens.app.editing.items import items_after
from hoplens.app.editing.saving import current_version
from hoplens.app.learning import jobs
from hoplens.app.learning.mistakes import likely_mistakes
from hoplens.app.learning.ordering import Order
from hoplens.app.learning.scoring import layer_f1, suggestions
from hoplens.db.sentence_search import SentenceFilter
from hoplens.model import analysis_scoring as scoring
from hoplens.model.scoring import question_scores
from hoplens.model.training.data.analysis_sets import AnalysisSets
from hoplens.model.training.data.files import column_sentences

DATA = Path(__file__).parents[2] / "shared" / "data"
ROUNDS: dict[Order, tuple[int, ...]] = {
    "file": (50, 100, 200, 300, 400),  # the file is shuffled, so this is random
    "uncertainty": (50, 100, 200, 300),
    "disagreement": (50, 100, 200, 300),
}
SENTENCES, FLAGGED, CORRECTIONS = 200, 100, 50
NEW_LABEL, SHARE = "musicgenre", "Edits, as a share of labelling from nothing"
Options = argparse.Namespace


@contextmanager
def new_project(options: Options) -> Iterator[Project]:
    with TemporaryDirectory() as folder, Project.create(folder, weights=options.weights) as project:
        yield project


def trained(project: Project, seed: int) -> Project:
    """With the new version, whether or not it was switched on."""
    return project.with_version(jobs.run_here(project, "quick", lambda _: None, seed))


def music(options: Options, *files: str) -> list[Sentence]:
    return [
        replace(
            sentence_from_words([row[0] for row in rows]),
            entities=tuple(spans_from_tags([row[-1] for row in rows])),
            confirmed=("entities",),
        )
        for name in files or ("train.txt", "dev.txt.gz")
        for rows in column_sentences(options.data / f"crossner/music-{name}")
    ]


def labelled_in_turn(options: Options, order: Order, seed: int) -> Iterator[tuple[int, float, float]]:
    """After each round: the sentences labelled, and on the test set the F1 and the edits for a sentence."""
    pool, test = music(options), music(options, "test.txt.gz")
    random.Random(seed).shuffle(pool)
    with new_project(options) as project:
        project.labels.add([without_layers(sentence, LAYERS) for sentence in pool], "music")
        done, to_do = 0, SentenceFilter(statuses=("new",))
        for count in ROUNDS[order]:
            while done < count:
                for item in items_after(project, to_do, None, count - done, order, ["entities"]):
                    assert item.id
                    work = Work(pool[item.id - 1], "accepted", edited=True)
                    act(project, "Accept", [successor(current_version(project, item.id), work, project.annotator)])
                    done += 1
            trained(project, seed)
            suggested = suggestions(project, test, "entities")  # of the version that the app has left in use
            edits = (
                differing_places(*(choices(s, "entities") for s in pair)) for pair in zip(test, suggested, strict=True)
            )
            yield count, layer_f1(test, suggested, "entities"), mean(map(len, edits))


def orders(options: Options) -> Iterator[Figure]:
    """An edit adds, removes or relabels one span, so moving a span's end counts as two."""
    curves = {}
    from_nothing = mean(len(sentence.entities) for sentence in music(options, "test.txt.gz"))
    yield Figure("Edits for a sentence, labelling from nothing", from_nothing)
    for order in options.orders:
        curves[order] = np.mean([list(labelled_in_turn(options, order, seed)) for seed in options.seeds], 0)
        for count, f1, edits in curves[order]:
            yield Figure(f"{order} order, {count:.0f} sentences: F1", f1)
            target = 0.5 if (order, count) == ("file", SENTENCES) else None
            yield Figure("  edits, as a share of those from nothing", edits / from_nothing, target, at_most=True)
    if "file" in curves and len(curves) > 1:
        goal = curves["file"][-1, 1]
        needed = (
            np.interp(goal, np.maximum.accumulate(c[:, 1]), c[:, 0], right=np.inf)
            for o, c in curves.items()
            if o != "file"
        )
        yield Figure("Sentences that the best order needs for the F1 of 400", min(needed), 200, at_most=True)
    if options.chart:
        _draw(curves, from_nothing, options.chart)


def _draw(curves: dict[Order, np.ndarray], from_nothing: float, path: Path) -> None:
    """As SVG, which needs the package vl-convert-python."""
    import altair

    rows = [
        {"Order": order.replace("file", "random"), "Sentences labelled": n, "F1": f1, SHARE: edits / from_nothing}
        for order, curve in curves.items()
        for n, f1, edits in curve.tolist()
    ]
    lines = altair.Chart(altair.Data(values=rows), width=300, height=220).mark_line(point=True)
    lines = lines.encode(x="Sentences labelled:Q", color="Order:N")
    altair.hconcat(*(lines.encode(y=altair.Y(f"{name}:Q").scale(zero=False)) for name in ("F1", SHARE))).save(path)


def retention(options: Options) -> Iterator[Figure]:
    """The annotator adds one new entity label, and accepts the other suggestions. The scores are on other text."""
    sets = scoring.GoldSets(*(part[:: options.every] for part in AnalysisSets(options.data).test()))
    losses, seconds, before = [], [], {}
    for seed in options.seeds:
        with new_project(options) as project:
            before = before or scoring.judged_layers(project.model.analyze, sets)
            gold = random.Random(seed).sample(music(options), SENTENCES)
            project.labels.add(
                map(_with_one_new_label, gold, suggestions(project, gold, "entities"), strict=True), "music"
            )
            started = time.perf_counter()
            tuned = trained(project, seed)
            seconds.append(time.perf_counter() - started)
            after = scoring.judged_layers(tuned.model.analyze, sets)
            losses.append([before[layer].f1 - after[layer].f1 for layer in before])
    yield Figure(f"Seconds of a quick training on {SENTENCES} sentences", mean(seconds), 60, at_most=True)
    for layer, lost in zip(before, np.mean(losses, 0), strict=True):
        yield Figure(f"Points lost where nothing was corrected: {layer}", lost, 1, at_most=True)


def _with_one_new_label(gold: Sentence, suggested: Sentence) -> Sentence:
    new = [span for span in gold.entities if span.label == NEW_LABEL]
    kept = [s for s in suggested.entities if not any(s.start < other.end and other.start < s.end for other in new)]
    spans = sorted((replace(span, confidence=None) for span in new + kept), key=lambda span: span.start)
    return replace(gold, entities=tuple(spans))


def mistakes(options: Options) -> Iterator[Figure]:
    """Only the tags are imported, and only from sentences whose words the later release has left as they were."""
    old, new = (_treebank(options.data / name) for name in ("ud-en-ewt-r2.8", "ud-en-ewt"))
    pairs = [(s, new[key]) for key, s in old.items() if key in new and new[key].words == s.words]
    revised = {
        (number, (token.start, token.end))
        for number, (sentence, later) in enumerate(pairs, 1)
        for token, other in zip(sentence.tokens, later.tokens, strict=True)
        if token.pos != other.pos
    }
    yield Figure(
        "Per cent of all UPOS labels that were revised", 100 * len(revised) / sum(len(s.tokens) for s, _ in pairs)
    )
    hits = []
    for seed in options.seeds:
        with new_project(options) as project:
            project.labels.add([without_layers(sentence, ["dependencies"]) for sentence, _ in pairs], "EWT 2.8")
            jobs.run_here(project, "check", lambda _: None, seed)
            flagged = likely_mistakes(project, "pos", FLAGGED)
            hits.append(sum((one.suspect.sentence_id, one.suspect.place) in revised for one in flagged))
    yield Figure(f"Revised among the first {FLAGGED} flagged, {hits}", mean(hits), 40)


def _treebank(folder: Path) -> dict[str | None, Sentence]:
    return {s.id: s for part in ("dev", "test") for s in read_sentences(folder / f"en_ewt-ud-{part}.conllu.gz")}


def answers(options: Options) -> Iterator[Figure]:
    """The annotator goes through PathQuestion, and gives the answer of each question that fails."""
    rows = []
    for seed in options.seeds:
        questions = list(read_questions(options.data / "pathquestion/pq_test.jsonl"))
        random.Random(seed).shuffle(questions)
        with new_project(options) as project:
            project.import_files(options.data / "pathquestion/pq_facts.tsv")
            right = _right(project, questions)
            failing = [place for place, is_right in enumerate(right) if not is_right][:CORRECTIONS]
            for place in failing:
                project.questions.keep_as_regression_case(questions[place])
            unseen = failing[-1] + 1
            rows.append(
                (mean(right[unseen:]), mean(_right(trained(project, seed), questions[unseen:])), len(right) - unseen)
            )
    before, after, others = np.mean(rows, 0)
    yield Figure(f"P@1 on about {others:.0f} other questions, before", 100 * before)
    yield Figure(f"  after {CORRECTIONS} corrections, {[round(100 * row[1], 1) for row in rows]}", 100 * after)


def _right(project: Project, questions: Sequence) -> list[float]:
    return [question_scores(trace.question, trace)["p_at_1"] for trace in project.predict(questions)]


def main() -> None:
    parts = {part.__name__: part for part in (orders, retention, mistakes, answers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--weights", type=Path, help="by default, the shipped ones")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--orders", nargs="+", choices=ROUNDS, default=list(ROUNDS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="of the retention's test sets, every N-th item"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the orders' curves there")
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    report("learning", (figure for name in options.parts for figure in parts[name](options)))


if __name__ == "__main__":
    main()
