"""Twenty annotators at once, over HTTP and with no pause, on each database, while the project trains."""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from browsing import serving
from figures import Figure, report
from postgres_server import postgres_server

from hoplens.annotations import LAYERS
from hoplens.annotations.completion import without_layers
from hoplens.annotations.formats import read_sentences
from hoplens.app import Project
from hoplens.app.components.mount import api_url
from hoplens.app.learning import jobs
from hoplens.app.server.access import Access

DATA = Path(__file__).parents[2] / "shared" / "data"
ANNOTATORS, OVERLAP, AT_ONCE = 20, 2, 8
TAUGHT = 2000  # sentences that come with labels, so that there is a long training from the start


class Annotator:
    """Sends what the editor does: it fetches a few sentences, and for each a new span and then its acceptance."""

    def __init__(self, project: Project, name: str, url: str) -> None:
        project.accounts.add(name, "annotator", None)
        cookie = f"{Access(project, False, False).cookie}={project.accounts.open_session(name)}"
        self.name, self._api, self._headers = name, api_url(project.as_visitor(name, "annotator")), {"Cookie": cookie}
        self._connection = HTTPConnection(urlsplit(url).netloc)
        self.handed: set[int] = set()
        self.sent: list[str] = []
        self.accepted: dict[int, str] = {}  # each sentence's last edit
        self.milliseconds: dict[str, list[float]] = {"save": [], "items_after": []}

    def work(self, edits: int) -> None:
        wanted, last = {"statuses": ["new", "edited"], "source": "to do"}, None
        while len(self.sent) < edits and (items := self._call("items_after", wanted=wanted, after=last, limit=AT_ONCE)):
            self.handed |= {item["id"] for item in items}
            for item in items[: (edits - len(self.sent)) // 2]:
                span = {"entities": {"start": 0, "end": 0, "items": [{"start": 0, "end": 1, "label": "MISC"}]}}
                labelled = self._edit(item["version"], "edited", span)
                confirmed = {"confirmed": {"start": 0, "end": 0, "items": ["entities"]}}
                self.accepted[last := item["id"]] = self._edit(labelled, "accepted", confirmed)

    def _edit(self, base: str, status: str, patch: dict) -> str:
        self.sent.append(name := f"{self.name}-{len(self.sent)}")
        self._call("save", edits=[{"id": name, "base": base, "description": status, "status": status, "patch": patch}])
        return name

    def _call(self, name: str, **arguments: Any) -> Any:
        started = time.perf_counter()
        self._connection.request("POST", self._api + name, json.dumps(arguments), self._headers)
        answer = json.load(self._connection.getresponse())
        self.milliseconds[name].append(1000 * (time.perf_counter() - started))
        return answer


def on_database(name: str, url: str | None, options: argparse.Namespace) -> Iterator[Figure]:
    sentences = read_sentences(options.data / "ud-en-ewt/en_ewt-ud-train.conllu.gz")
    with TemporaryDirectory() as folder, Project.create(folder, database=url) as project:
        project.labels.add(islice(sentences, TAUGHT), "labelled")
        project.labels.add((without_layers(s, LAYERS) for s in islice(sentences, options.edits // 2)), "to do")
        project.settings.change(overlap=OVERLAP)
        project.load_model()
        with serving("-p", folder) as address, ThreadPoolExecutor(ANNOTATORS) as threads:
            team = [Annotator(project, f"annotator {number}", address) for number in range(ANNOTATORS)]
            training = jobs.start(project, "full")
            while jobs.under_way(project) and not project.trainings.get(training).losses:
                time.sleep(0.5)
            started = time.perf_counter()
            for done in wait([threads.submit(one.work, options.edits // ANNOTATORS) for one in team]).done:
                done.result()
            seconds, was_training = time.perf_counter() - started, bool(jobs.under_way(project))
            jobs.cancel(project, training)
        yield Figure(f"{name}: still training at the end", was_training, 1)
        yield Figure(f"{name}: edits", sum(len(one.sent) for one in team), options.edits)
        yield Figure(f"{name}: edits a second", options.edits / seconds)
        yield Figure(f"{name}: edits lost", sum(_lost(project, one) for one in team), 0, at_most=True)
        handed = Counter(number for one in team for number in one.handed)
        yield Figure(f"{name}: most annotators handed one sentence", max(handed.values()), OVERLAP, at_most=True)
        for call, title in (("save", "an edit"), ("items_after", f"handing out {AT_ONCE} sentences")):
            times = [taken for one in team for taken in one.milliseconds[call]]
            yield Figure(f"{name}: median ms for {title}", median(times))
            yield Figure("  p95", quantiles(times, n=20)[-1])


def _lost(project: Project, annotator: Annotator) -> int:
    """Those that are not stored, and last edits that are not in force."""
    current = project.labels.current(annotator.accepted, annotator.name)
    overtaken = sum(current[number].id != edit for number, edit in annotator.accepted.items())
    return overtaken + sum(project.labels.version(edit) is None for edit in annotator.sent)


def figures(options: argparse.Namespace) -> Iterator[Figure]:
    yield from on_database("SQLite", None, options)
    with postgres_server() as url:
        yield from on_database("PostgreSQL", f"{url}/postgres", options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--edits", type=int, default=10_000, help=f"a multiple of {2 * ANNOTATORS}")
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    report("team", figures(options))


if __name__ == "__main__":
    main()
