"""Seconds from starting `hoplens` to a page that takes a question, and to an answer, on the demo."""

import os
import shutil
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

from browsing import PROGRAM, serving
from playwright.sync_api import Browser, sync_playwright

from hoplens.app.demo import EXAMPLE_QUESTIONS

REPEATS = 5
LABEL_STUDIO_START = 5.7  # seconds, as recorded on another day
COLD_ASK_TARGET = 3.0


def start_and_ask(browser: Browser) -> tuple[float, float]:
    page = browser.new_page()
    page.set_default_timeout(300_000)  # the first start exports the model
    started = time.perf_counter()
    with serving() as url, page:
        page.goto(url)
        question = page.get_by_role("textbox", name="Question")
        question.fill(EXAMPLE_QUESTIONS[0])
        usable = time.perf_counter() - started
        question.press("Enter")
        page.get_by_role("region", name="Answer", exact=True).wait_for()
        return usable, time.perf_counter() - started


def cold_ask() -> float:
    started = time.perf_counter()
    subprocess.run([PROGRAM, "ask", EXAMPLE_QUESTIONS[0]], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ |= {"HOPLENS_DEMO": f"{scratch}/demo", "HOPLENS_CACHE": f"{scratch}/cache"}
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        first = start_and_ask(browser)
        usable, answered = map(median, zip(*(start_and_ask(browser) for _ in range(REPEATS)), strict=True))
        asked = median(cold_ask() for _ in range(REPEATS))
    print(f"First start, making the demo and exporting the model: page {first[0]:.1f} s, answer {first[1]:.1f} s")
    print(
        f"Later starts: page {usable:.1f} s (Label Studio, recorded: {LABEL_STUDIO_START} s), answer {answered:.1f} s"
    )
    print(f"`hoplens ask` from a cold process: {asked:.1f} s (target {COLD_ASK_TARGET} s)")
    print(f"startup: the target is {'met' if asked < COLD_ASK_TARGET else 'missed'}")
    sys.exit(asked >= COLD_ASK_TARGET)


if __name__ == "__main__":
    main()
