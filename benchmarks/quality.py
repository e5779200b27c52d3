"""The shipped model's answers on test sets, through the same calls that a user's project makes."""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from figures import Figure, report

from hoplens.annotations import Settings
from hoplens.annotations.formats import read_questions
from hoplens.app import Project

DATA = Path(__file__).parents[2] / "shared" / "data"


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


SETS = {measure.__name__: measure for measure in (metaqa, hotpotqa, countries, pathquestion)}
TARGETS = {"MetaQA p_at_1 1-hop": 85, "MetaQA p_at_1 2-hop": 85, "HotpotQA support_f1": 65}
PEERS = {
    "HotpotQA answer_f1": "rerank and read 38.6, as recorded",
    "HotpotQA support_f1": "rerank and read 56.5, as recorded",
    "HotpotQA joint_f1": "rerank and read 24.6, as recorded",
}


def in_new_project(name: str, data: Path) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, Project.create(folder) as project:
        project.load_model()
        yield from SETS[name](project, data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    report("quality", (figure for name in options.sets for figure in in_new_project(name, options.data)))


if __name__ == "__main__":
    main()
