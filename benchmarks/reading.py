"""HotpotQA questions a second, beside the hub pipeline that reranks and reads. Loading is left out of both."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from figures import Figure, report

from hoplens.annotations import Settings
from hoplens.annotations.formats import read_questions
from hoplens.app import Project

SHARED = Path(__file__).parents[2] / "shared"
WARM_UP = 3  # questions, from beyond those that are timed


def figures(shared: Path, count: int) -> Iterator[Figure]:
    path = shared / "data/hotpotqa/test.jsonl.gz"
    questions = list(read_questions(path))
    with TemporaryDirectory() as folder, Project.create(folder) as project:
        peer = [sys.executable, shared / "baselines/rerank_and_read.py", path, Path(folder, "peer.jsonl"), str(count)]
        printed = subprocess.run(peer, check=True, capture_output=True, text=True).stdout
        theirs = json.loads(printed.splitlines()[-1])["questions_per_s"]
        for reader in ("hub", "own"):
            settings = Settings(reader=reader)
            list(project.predict(questions[-WARM_UP:], settings))
            started = time.perf_counter()
            list(project.predict(questions[:count], settings))
            ours = count / (time.perf_counter() - started)
            yield Figure(f"Questions a second, {reader} reader", ours, peer=f"rerank and read {theirs}")
            yield Figure(f"Times the peer, {reader} reader", ours / theirs, 4)
        started = time.perf_counter()
        for question in questions[count : count + 20]:
            project.ask(question)
        yield Figure("Milliseconds for one question by itself", 1000 * (time.perf_counter() - started) / 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds data and baselines")
    parser.add_argument("--questions", type=int, default=100, metavar="N")
    options = parser.parse_args()
    if not (options.shared / "baselines").is_dir():
        sys.exit(f"There are no baselines in {options.shared}. Name their folder with --shared.")
    report("reading", figures(options.shared, options.questions))


if __name__ == "__main__":
    main()
