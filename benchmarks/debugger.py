"""The debugger's speed in Chromium, and how often “why not” is right. No other tool steps through a search."""

import argparse
import os
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from browsing import chromium, milliseconds, serving
from figures import Figure, report
from playwright.sync_api import Page
from why_not import planted_faults

from hoplens.annotations import Fact, Hop, Override, Settings
from hoplens.app import Project
from hoplens.app.debugging.subgraph import subgraph
from hoplens.app.demo import EXAMPLE_QUESTIONS
from hoplens.model.answering.paths import path_id

DATA = Path(__file__).parents[2] / "shared" / "data"
WARM_UP = "Why was the Taj Mahal built?"  # it loads the reader too
RELATIONS, MEMBERS, DEPTH = ("ally", "rival", "patron", "envoy"), 5, 3


def large_run(folder: Path) -> tuple[int, int]:
    """Its id and its size. Every path through a tree of facts is forced, so the steps grow fourfold."""
    paths = [path for depth in range(1, DEPTH + 1) for path in product(RELATIONS, repeat=depth)]
    names = {path: f"Town {number}" for number, path in enumerate(paths)} | {(): "Marn"}
    facts = [Fact(names[path[:-1]], path[-1], names[path] + "x" * n) for path in paths for n in range(MEMBERS)]
    forced = [Override("force", path_id("Marn", list(map(Hop, path)))) for path in paths]
    with Project.create(folder) as project:
        project.knowledge.add_facts(facts)
        trace = project.ask("Who is the ally of Marn?", Settings(max_objects=10_000), forced)
        return project.runs.recent()[0].id, len(subgraph(trace)["nodes"])


def stepping(page: Page, folder: Path) -> Iterator[Figure]:
    run, nodes = large_run(folder)
    with serving("-p", folder) as url:
        page.goto(f"{url}/?run={run}&step=0")
        last = int(page.get_by_role("slider").get_attribute("max") or 0)
        page.wait_for_timeout(5000)  # the model loads meanwhile
        moves = [("ArrowRight", step) for step in range(1, last + 1)] + [
            ("ArrowLeft", step) for step in range(last)[::-1]
        ]
        times: dict[tuple[str, int], list[float]] = {move: [] for move in moves}
        for key, step in moves * 5:
            page.wait_for_timeout(200)
            shown = f"text('.status b').startsWith('Step {step} ')"
            times[key, step].append(milliseconds(page, "keydown", partial(page.keyboard.press, key), shown))
    medians = list(map(median, times.values()))
    yield Figure(f"A step on a run of {nodes} nodes, median ms", median(medians), 50, at_most=True)
    yield Figure("The slowest of its steps", max(medians), 50, at_most=True)


def asking(page: Page) -> Iterator[Figure]:
    firsts, forks = [], []
    with serving() as url:
        page.goto(url)
        field = page.get_by_role("textbox", name="Question")
        field.fill(WARM_UP)
        field.press("Enter")
        page.get_by_text("by the pretrained reader").wait_for()
        for question in EXAMPLE_QUESTIONS[:-1]:  # the last is the failure, which takes no step
            page.get_by_role("button", name="Examples").click()
            field.fill(question)
            drawn = f"text(':not([hidden]) > .trace .run:not([hidden]) .question-line').startsWith({question!r})"
            firsts.append(milliseconds(page, "keydown", partial(field.press, "Enter"), drawn))
            page.get_by_role("region", name="Answer", exact=True).wait_for()
            fork = page.get_by_role("button", name="Remove").first
            forks.append(milliseconds(page, "click", fork.click, "count('.result') === 2"))
    yield Figure(f"A new question to its first step, slowest of {len(firsts)}, ms", max(firsts), 500, at_most=True)
    yield Figure("The same, median", median(firsts))
    yield Figure(f"A fork without the first evidence, slowest of {len(forks)}, ms", max(forks), 1000, at_most=True)
    yield Figure("The same, median", median(forks))


def in_the_browser() -> Iterator[Figure]:
    with TemporaryDirectory() as scratch, chromium() as browser:
        os.environ["HOPLENS_DEMO"] = f"{scratch}/demo"
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)  # the first start exports the model
        yield from stepping(page, Path(scratch, "large"))
        yield from asking(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--parts", nargs="+", choices=("browser", "why_not"), default=["browser", "why_not"])
    options = parser.parse_args()
    if "why_not" in options.parts and not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    parts = {"browser": in_the_browser(), "why_not": planted_faults(options.data)}
    report("debugger", (figure for name in options.parts for figure in parts[name]))


if __name__ == "__main__":
    main()
