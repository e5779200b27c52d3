"""The editor's speed in Chromium, beside Label Studio's.

Each time runs from the input event to the end of the first frame that shows its result. Label Studio is measured in
the same run when LABEL_STUDIO names its executable and LABEL_STUDIO_DRIVER the script that drives it. Otherwise its
recorded figures stand in, and the output says so.
"""

import argparse
import json
import os
import runpy
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from browsing import chromium, milliseconds, serving
from msgspec.structs import replace
from playwright.sync_api import Page

from hoplens.annotations import Relation, Sentence, Span, sentence_from_words
from hoplens.app.project import Project

DRIVER = Path(__file__).parents[2] / "shared" / "baselines" / "label_studio.py"
READING_MS = 700  # between accepts, as for Label Studio
REPEATS = 5
IMPORTED_AT_ONCE = 10_000  # Label Studio does not answer an import of 100,000
# Name: what is measured, how many times quicker Hoplens must be, and Label Studio 1.23.2's recorded milliseconds.
MEASURES = {
    "accept small": ("Accept → next sentence, {small:,} sentences", 10, 550),
    "accept large": ("Accept → next sentence, {large:,} sentences", 10, 550),
    "open": ("Open an item with 300 spans and 150 relations", 5, 2500),
    "edit": ("One edit on that item", 2, 60),
    "filter": ("Text filter over {large:,} sentences", 4, 1100),
}
TEMPLATE = "Nora Vance left Quartz Mills near Bergen last winter and still writes the notes for order {} every week ."
SPANS = ((0, 2, "PER"), (3, 5, "ORG"), (6, 7, "LOC"))
Figures = dict[str, float]


def code(number: int) -> str:
    return f"K{number:06d}"


def prelabelled(numbers: range) -> Sentence:
    """For each number, 20 tokens with 3 suggested spans and 2 relations; of several, every other has 1 relation."""
    words, entities, relations = [], [], []
    for number in numbers:
        person, firm, town = (Span(len(words) + a, len(words) + b, name, confidence=0.9) for a, b, name in SPANS)
        entities += [person, firm, town]
        relations.append(Relation(person.range, firm.range, "employer", 0.9))
        if len(numbers) == 1 or number % 2:
            relations.append(Relation(firm.range, town.range, "location", 0.9))
        words += TEMPLATE.format(code(number)).split()
    return replace(sentence_from_words(words), entities=tuple(entities), relations=tuple(relations))


def time_accepting(page: Page, url: str, accepts: int) -> float:
    """The next sentence counts as shown once the model's tags are on it too."""
    page.goto(f"{url}/annotate")
    page.locator(".label.pos.suggested").first.wait_for()
    times = []
    for number in range(1, accepts + 1):
        page.wait_for_timeout(READING_MS)
        shown = (
            f"text('.word').includes('{code(number)}') && count('.label.entities') >= 3"
            " && count('.arc.relations') >= 2 && count('.label.pos:not(.absent)') === 20"
        )
        times.append(milliseconds(page, "keydown", lambda: page.keyboard.press("Enter"), shown))
    page.get_by_text(f"{accepts} of").wait_for()
    return median(times)


def time_dense_item(page: Page, url: str) -> Figures:
    opening, editing = [], []
    for repeat in range(REPEATS):
        page.goto(f"{url}/browse?source=dense")
        row = page.locator(".sentence").nth(repeat)
        row.wait_for()
        page.wait_for_timeout(1000)
        drawn = "count('.label.entities') >= 300 && count('.arc.relations') >= 150"
        opening.append(milliseconds(page, "mousedown", row.click, drawn))
        page.wait_for_timeout(1500)
        for index in (3, 9, 15):
            page.locator(".label.entities").nth(index).click()
            page.wait_for_timeout(500)
            relabelled = "text('.label.focused') === 'TIME'"
            editing.append(milliseconds(page, "keydown", lambda: page.keyboard.press("t"), relabelled))
            page.keyboard.press("Escape")
            page.wait_for_timeout(500)
    return {"open": median(opening), "edit": median(editing)}


def time_filter(page: Page, url: str, size: int) -> float:
    page.goto(f"{url}/browse")
    page.locator(".sentence").first.wait_for()
    times = []
    for repeat in range(REPEATS):
        page.wait_for_timeout(2000)
        sought = code(size - 1 - 7 * repeat)
        typing = partial(page.get_by_label("text").fill, sought)
        times.append(milliseconds(page, "input", typing, f"text('.sentence').includes('{sought}')"))
    return median(times)


@contextmanager
def served(folder: Path, size: int) -> Iterator[str]:
    with Project.create(folder) as project:
        project.labels.add((prelabelled(range(number, number + 1)) for number in range(size)), "stream")
        project.labels.add((prelabelled(range(size + n * 100, size + n * 100 + 100)) for n in range(REPEATS)), "dense")
    with serving("-p", folder) as url:
        yield url


def measure_hoplens(scratch: Path, small: int, large: int, accepts: int) -> Figures:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)  # the first start may download and export the model
        with served(scratch / "small", small) as url:
            figures = {"accept small": time_accepting(page, url, accepts)} | time_dense_item(page, url)
        with served(scratch / "large", large) as url:
            figures["accept large"] = time_accepting(page, url, accepts)
            figures["filter"] = time_filter(page, url, large)
    return figures


def measure_label_studio(
    driver: Path, executable: Path, scratch: Path, small: int, large: int, accepts: int
) -> Figures:
    peer = SimpleNamespace(**runpy.run_path(str(driver)))
    with peer.browser_page(shutil.which("chromium")) as page, peer.Server(executable, scratch / "peer") as server:

        def filled(size: int) -> int:
            page.goto("about:blank")
            project = server.project(f"{size} sentences")
            for start in range(0, size, IMPORTED_AT_ONCE):
                numbers = range(start, min(start + IMPORTED_AT_ONCE, size))
                server.load(project, [peer.task(*peer.sentence(number)) for number in numbers])
            return project

        peer.log_in(page, server)
        dense = peer.measure_heavy(page, server, REPEATS)
        summaries = {"open": dense["render"], "edit": dense["relabel_span"]}
        summaries["accept small"] = peer.measure_stream(page, server, filled(small), accepts)
        project = filled(large)
        summaries["accept large"] = peer.measure_stream(page, server, project, accepts)
        summaries["filter"] = peer.measure_filter(page, server, project, large, REPEATS)
    return {name: summary["median_s"] * 1000 for name, summary in summaries.items()}


def report(ours: Figures, theirs: Figures | None, small: int, large: int) -> int:
    """Returns how many targets were missed."""
    missed = 0
    print(f"{'Median':50}{'Hoplens':>10}{'Label Studio':>14}{'Quicker':>9}{'Target':>8}")
    for name, (title, target, recorded) in MEASURES.items():
        peer = theirs[name] if theirs else recorded
        ratio = peer / ours[name]
        missed += ratio < target
        figures = f"{ours[name]:7.1f} ms{peer:11.0f} ms{ratio:8.1f}×{target:7}×"
        print(f"{title.format(small=small, large=large):50}{figures}{'  MISSED' * (ratio < target)}")
    basis = "measured in this run" if theirs else "as recorded on another day (set LABEL_STUDIO to measure it)"
    print(f"editor: {len(MEASURES) - missed} of {len(MEASURES)} targets met, against Label Studio {basis}")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=10_000)
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--accepts", type=int, default=40)
    options = parser.parse_args()
    sizes = options.small, options.large, options.accepts
    executable = os.environ.get("LABEL_STUDIO")
    driver = Path(os.environ.get("LABEL_STUDIO_DRIVER", DRIVER))
    if executable and not driver.is_file():
        sys.exit(f"{driver} does not exist. Name the script that drives Label Studio in LABEL_STUDIO_DRIVER.")
    with TemporaryDirectory() as scratch:
        ours = measure_hoplens(Path(scratch), *sizes)
        print(f"Hoplens, in ms: {json.dumps(ours)}", file=sys.stderr)
        theirs = (
            measure_label_studio(driver, Path(executable).absolute(), Path(scratch), *sizes) if executable else None
        )
    sys.exit(1 if report(ours, theirs, options.small, options.large) else 0)


if __name__ == "__main__":
    main()
