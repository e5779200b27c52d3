"""Every interface, on small and large inputs: starting, pages, memory, ten million facts, an endpoint, two processes.

Label Studio is started in the same run when LABEL_STUDIO names its executable. If not, its recorded figure stands in.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

from browsing import chromium, serving
from figures import Figure, in_scratch_folders, report
from generated_world import World
from oxigraph_server import oxigraph_server
from processes import PROGRAM, SHARED, label_studio_driver, timed
from served_project import pages_and_memory

from hoplens.annotations import Settings
from hoplens.annotations.formats import read_questions
from hoplens.app import Project
from hoplens.app.demo import EXAMPLE_QUESTIONS

REPEATS = 5
HAS_QUESTION_BOX = """() => [...document.querySelectorAll("*")].some((one) => one.shadowRoot?.querySelector("input"))"""
LABEL_STUDIO_START = 5.7  # seconds
FACTS, SENTENCES, QUESTIONS = 10_000_000, 1_000_000, 60


def commands(folder: Path) -> Iterator[Figure]:
    os.environ["HOPLENS_DEMO"] = str(folder / "demo")
    (folder / "facts.tsv").write_text("Avel\triver\tOrm\n")
    timed("ask", EXAMPLE_QUESTIONS[0])  # makes the demo, and fills the cache
    for title, target, arguments in (
        ("--help", 0.5, ["--help"]),
        ("sources", 1, ["sources"]),
        ("import, of one fact", 1, ["import", "--demo", folder / "facts.tsv"]),
        ("export, of the demo's sentences", 1, ["export", folder / "out.jsonl"]),
        ("backup", 1, ["backup", folder / "out.zip"]),
        ("team", 1, ["team"]),
        ("versions", 1, ["versions"]),
        ("ask", 3, ["ask", EXAMPLE_QUESTIONS[0]]),
    ):
        yield Figure(
            f"Seconds for {title}", median(timed(*arguments).seconds for _ in range(REPEATS)), target, at_most=True
        )


def start(folder: Path) -> Iterator[Figure]:
    """To a page that takes a question; for Label Studio, to its list of projects, which needs a sign-in."""
    os.environ["HOPLENS_DEMO"] = str(folder / "demo")
    ours, theirs = [], []
    with chromium() as browser:
        for _ in range(1 + REPEATS):
            with browser.new_page() as page:
                started = time.perf_counter()
                with serving() as url:
                    page.goto(url)
                    page.wait_for_function(HAS_QUESTION_BOX)  # every frame. A locator would look twice a second
                    (question := page.get_by_role("textbox", name="Question")).fill(EXAMPLE_QUESTIONS[0])
                    usable = time.perf_counter() - started
                    question.press("Enter")
                    page.get_by_role("region", name="Answer", exact=True).wait_for(timeout=300_000)
                    ours.append((usable, time.perf_counter() - started))
    if os.environ.get("LABEL_STUDIO"):
        theirs = _label_studio_starts(folder)
    peer = median(theirs[1:]) if theirs else LABEL_STUDIO_START
    usable, answered = map(median, zip(*ours[1:], strict=True))
    yield Figure("Seconds to a usable page", usable, None, f"Label Studio {peer:.1f}{', as recorded' * (not theirs)}")
    yield Figure("  times as fast", peer / usable, 2)
    yield Figure("Seconds to the first answer on it", answered)


def _label_studio_starts(folder: Path) -> list[float]:
    driver, seconds = label_studio_driver(), []
    server = driver.Server(os.environ["LABEL_STUDIO"], folder / "label-studio")
    for _ in range(1 + REPEATS):
        with driver.browser_page(shutil.which("chromium")) as page:
            started = time.perf_counter()
            with server:
                driver.log_in(page, server)
                seconds.append(time.perf_counter() - started)
    return seconds


def large(folder: Path) -> Iterator[Figure]:
    taken = []
    for share in (10, 1):
        world, project = World(FACTS // share, SENTENCES // share), ("-p", folder / str(share))
        facts, documents = world.write(folder)
        timed("init", project[1])
        first, second = timed(*project, "import", facts), timed(*project, "import", documents)
        yield Figure(f"{FACTS // share:,} facts, imported a second", FACTS / share / first.seconds, 100_000)
        yield Figure(f"  {SENTENCES // share:,} sentences, imported a second", SENTENCES / share / second.seconds)
        documents.write_text(json.dumps({"title": "Avel", "text": "Avel is a port."}))
        yield Figure("  seconds to add one more document", timed(*project, "import", documents).seconds)
        yield Figure("  seconds to open it and list its sources", timed(*project, "sources").seconds, 5, at_most=True)
        asked = list(world.questions(QUESTIONS + 5, seed=share))
        cold = timed(*project, "ask", next(text for text, _ in asked if "instrument" in text))
        yield Figure("  seconds for `hoplens ask`, about the text", cold.seconds)
        yield Figure(
            "  most memory of any of those, MB", max(one.megabytes for one in (first, second, cold)), 4000, at_most=True
        )
        seconds, right = zip(*list(_answered(project[1], asked))[5:], strict=True)
        taken.append(mean(seconds))
        yield Figure("  ms for a question, from Python", 1000 * taken[-1], None, f"{mean(right):.0%} are right")
        shutil.rmtree(project[1])
    yield Figure("  times as long as with a tenth", taken[1] / taken[0], 2, at_most=True)


def _answered(folder: Path, asked: list[tuple[str, str]]) -> Iterator[tuple[float, bool]]:
    with Project.open(folder) as project:
        for text, answer in asked:
            started = time.perf_counter()
            answers = project.ask(text).answers
            yield time.perf_counter() - started, any(answer in one.text for one in answers[:1])


def endpoint(folder: Path) -> Iterator[Figure]:
    """MetaQA's facts in the project, and the same behind Oxigraph."""
    questions = list(read_questions(SHARED / "data/metaqa/test_sample.jsonl.gz"))[::10]
    for name in ("embedded", "remote"):
        timed("init", folder / name)
    timed("-p", folder / "embedded", "import", SHARED / "data/metaqa/kb.txt.gz")
    timed("-p", folder / "embedded", "export", folder / "facts.nt", "--as", "facts")
    with oxigraph_server(folder / "facts.nt") as url:
        yield Figure("Seconds to connect, and copy the names", timed("-p", folder / "remote", "connect", url).seconds)
        answers = []
        for name in ("embedded", "remote"):
            with Project.open(folder / name) as project:
                project.load_model()
                started = time.perf_counter()
                answers.append([trace.answers for trace in project.predict(questions, Settings("kb"))])
                yield Figure(f"MetaQA questions a second, {name}", len(questions) / (time.perf_counter() - started))
    same = sum([a.text for a in ours] == [a.text for a in theirs] for ours, theirs in zip(*answers, strict=True))
    yield Figure("Questions with the same answers, in the same order", same, len(questions))


def two_processes(folder: Path) -> Iterator[Figure]:
    lines = SHARED / "data/metaqa/test_sample.jsonl.gz"
    timed("init", folder)
    timed("-p", folder, "import", SHARED / "data/metaqa/kb.txt.gz")
    launcher = [PROGRAM.with_name("torchrun"), "--nproc-per-node", "2", "--master-addr", "127.0.0.1", "--no-python"]
    for name, program in (("one", [PROGRAM]), ("two", [*launcher, PROGRAM])):
        started = time.perf_counter()
        subprocess.run([*program, "-p", folder, "predict", lines, "-o", folder / name], check=True, capture_output=True)
        yield Figure(f"Seconds for 3,000 MetaQA questions, {name}", time.perf_counter() - started)
    yield Figure("The two files are the same", (folder / "one").read_bytes() == (folder / "two").read_bytes(), 1)


def main() -> None:
    parts = {part.__name__: part for part in (commands, start, pages_and_memory, large, endpoint, two_processes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    report("scale", in_scratch_folders(parts[name] for name in parser.parse_args().parts))


if __name__ == "__main__":
    main()
