"""Serving a project, and timing its pages from an input event to the end of the first frame that shows the result."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright
from processes import PROGRAM

STOPWATCH = """(component, [eventType, condition]) => {
    const root = component.getRootNode();
    const count = (selector) => root.querySelectorAll(selector).length;
    const text = (selector) => [...root.querySelectorAll(selector)].map((element) => element.textContent).join(" ");
    const holds = new Function("count", "text", `return ${condition}`).bind(null, count, text);
    if (holds()) throw new Error("The result was there before the action.");
    window.elapsed = new Promise((resolve) => addEventListener(eventType, async ({ timeStamp }) => {
        do await new Promise(requestAnimationFrame); while (!holds());
        setTimeout(() => resolve(performance.now() - timeStamp));
    }, { capture: true, once: true }));
}"""


def milliseconds(page: Page, event: str, action: Callable[[], None], condition: str) -> float:
    page.locator(".hoplens").first.evaluate(STOPWATCH, [event, condition])
    action()
    return page.evaluate("window.elapsed")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def serving(*options: str | Path) -> Iterator[str]:
    """Gives the app's URL. `options` come before the command."""
    with server_process(*options) as (url, _):
        yield url


@contextmanager
def server_process(*options: str | Path) -> Iterator[tuple[str, subprocess.Popen]]:
    with subprocess.Popen([PROGRAM, *options, "serve", "--no-browser"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield next(word for line in server.stderr for word in line.split() if word.startswith("http://127")), server
        finally:
            server.terminate()
