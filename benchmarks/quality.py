"""The shipped model's scores on test sets, through the same calls that a user's project makes."""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hoplens.annotations import Settings
from hoplens.annotations.formats import read_questions, read_sentences
from hoplens.app import Project

DATA = Path(__file__).parents[2] / "shared" / "data"


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None = None
    peer: str = ""


def analysis(project: Project, data: Path) -> Iterator[Figure]:
    gold = list(read_sentences(data / "ud-en-ewt/en_ewt-ud-test.conllu.gz"))
    started = time.perf_counter()
    pairs = [
        pair
        for wanted, found in zip(gold, project.analyze(gold), strict=True)
        for pair in zip(wanted.tokens, found.tokens, strict=True)
    ]
    seconds = time.perf_counter() - started
    yield Figure("EWT UPOS", 100 * mean(a.pos == b.pos for a, b in pairs), 93, "spaCy small 92.8")
    yield Figure("EWT LAS", 100 * mean((a.head, a.dependency) == (b.head, b.dependency) for a, b in pairs))
    yield Figure("EWT words a second, all layers", len(pairs) / seconds)


def scored(project: Project, name: str, questions: Path, settings: Settings) -> Iterator[Figure]:
    listed, started = list(read_questions(questions)), time.perf_counter()
    scores = project.evaluate(listed, settings)
    yield Figure(f"{name} questions a second", len(listed) / (time.perf_counter() - started))
    for measure, value in scores.items():
        title = f"{name} {measure}"
        yield Figure(title, value, TARGETS.get(title), PEERS.get(title, ""))


def metaqa(project: Project, data: Path) -> Iterator[Figure]:
    project.import_files(data / "metaqa/kb.txt.gz")
    yield from scored(project, "MetaQA", data / "metaqa/test_sample.jsonl.gz", Settings(sources="kb"))


def hotpotqa(project: Project, data: Path) -> Iterator[Figure]:
    yield from scored(project, "HotpotQA", data / "hotpotqa/test.jsonl.gz", Settings())


def countries(project: Project, data: Path) -> Iterator[Figure]:
    project.import_files([data / "countries/facts.tsv", data / "countries/documents.jsonl"])
    yield from scored(project, "Countries", data / "countries/questions.jsonl", Settings())


def pathquestion(project: Project, data: Path) -> Iterator[Figure]:
    project.import_files(data / "pathquestion/pq_facts.tsv")
    yield from scored(project, "PathQuestion", data / "pathquestion/pq_test.jsonl", Settings())


SETS = {measure.__name__: measure for measure in (analysis, metaqa, hotpotqa, countries, pathquestion)}
TARGETS = {"MetaQA p_at_1 1-hop": 85, "MetaQA p_at_1 2-hop": 85, "HotpotQA support_f1": 65}
PEERS = {
    "HotpotQA answer_f1": "rerank and read 38.6",
    "HotpotQA support_f1": "rerank and read 56.5",
    "HotpotQA joint_f1": "rerank and read 24.6",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    met = []
    print(f"{'':40}{'Hoplens':>9}{'Target':>8}  Peer, as recorded")
    for name in options.sets:
        with TemporaryDirectory() as folder, Project.create(folder) as project:
            project.load_model()
            for figure in SETS[name](project, options.data):
                missed = figure.target is not None and figure.value < figure.target
                met += [not missed] * (figure.target is not None)
                print(f"{figure.name:40}{figure.value:9.1f}{figure.target or '':>8}  {figure.peer}{' MISSED' * missed}")
    print(f"quality: {sum(met)} of {len(met)} targets met")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
