"""Milliseconds for `Project.ask`, with the model loaded and the whole trace stored."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from figures import Figure, report

from hoplens.annotations import Fact, HoplensError
from hoplens.annotations.formats import read_questions
from hoplens.app import Project

DATA = Path(__file__).parents[2] / "shared" / "data"
WARMING, TIMED = 30, 300


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    with suppress(HoplensError):  # a refusal is a reply too
        call()
    return 1000 * (time.perf_counter() - started)


def three_hops(project: Project, data: Path) -> Iterator[Figure]:
    project.import_files(data / "metaqa/kb.txt.gz")
    texts = [q.text for q in read_questions(data / "metaqa/test_sample.jsonl.gz") if q.kind == "3-hop"]
    times = [
        (milliseconds(partial(project.ask, text)), milliseconds(partial(list, project.analyze([text]))))
        for text in texts[: WARMING + TIMED]
    ]
    asking, analysing = zip(*times[WARMING:], strict=True)
    slow = quantiles(asking, n=20)[-1]
    yield Figure("MetaQA 3-hop, median", median(asking))
    yield Figure("  95th percentile", slow)
    yield Figure("  the analysis alone, median", median(analysing))
    yield Figure("  median, as a multiple of the analysis", median(asking) / median(analysing), 10, at_most=True)
    yield Figure("  95th percentile, as a multiple of the median", slow / median(asking), 3, at_most=True)


def extremes(project: Project, data: Path) -> Iterator[Figure]:
    project.ask("Who is warming up?")
    yield Figure("An empty knowledge base", milliseconds(partial(project.ask, "Who is the mayor of Avel?")))
    for name, size in (("Wen", 10), ("Marn", 1000), ("Ostra", 200_000)):
        towns = [f"{name}town {number}" for number in range(size)]
        project.knowledge.add_facts(Fact(town, "country", name) for town in towns)
        project.knowledge.add_facts(Fact(town, "mayor", f"Mayor of {town}") for town in towns)
        question = f"Who are the mayors of the towns whose country is {name}?"
        yield Figure(f"Two hops through a hub of {size:,}", milliseconds(partial(project.ask, question)))
    for name, question in (
        ("An unknown entity", "Who is the mayor of Quillborough?"),
        ("An empty question", ""),
        ("A question of 10,000 words", "why " * 10_000),
    ):
        yield Figure(name, milliseconds(partial(project.ask, question)))


def in_new_project(measure: Callable[[Project, Path], Iterator[Figure]], data: Path) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, Project.create(folder) as project:
        project.load_model()
        yield from measure(project, data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    data = parser.parse_args().data
    if not data.is_dir():
        sys.exit(f"There is no data folder {data}. Name one with --data.")
    report("answering", (figure for measure in (three_hops, extremes) for figure in in_new_project(measure, data)))


if __name__ == "__main__":
    main()
