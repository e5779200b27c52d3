"""A served project of 100,000 sentences: its memory over 1,000 questions and 20 visitors, and then its pages."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from urllib.request import ProxyHandler, build_opener

from browsing import chromium, server_process
from editor import prelabelled
from figures import Figure
from generated_world import World
from playwright.sync_api import Page

from hoplens.annotations import Question
from hoplens.app import Project
from hoplens.app.components.mount import api_url

SENTENCES, FACTS, QUESTIONS, VISITORS, ROUNDS = 100_000, 100_000, 1000, 20, 8
# What is clicked, and a text that only its result shows. Each step leads to where the next begins.
STEPS = (
    ("link", "Knowledge", "Add a fact"), ("tab", "Relations", "nationality"), ("button", "nationality", "Fix"),
    ("link", "Evaluate", "Question set"), ("link", "Annotate", "#1 ·"), ("link", "Browse", "Fix all hits"),
    ("button", "Next", "26"), ("tab", "Progress and label counts", "Entities"), ("link", "Data", "Back up the project"),
    ("link", "Labels", "Guideline"), ("link", "Review", "A check trains"), ("tab", "Agreement", "by two annotators"),
    ("link", "Train", "Training learns"), ("link", "Team", "You work alone"), ("link", "Ask", "Hoplens answers"),
)  # fmt: skip
STOPWATCH = """(marker) => {
    const main = () => document.querySelector("[data-testid=stMain]");
    const roots = () => [main(), ...[...main().querySelectorAll("*")].map((one) => one.shadowRoot).filter(Boolean)];
    const texts = (root) => [...root.children].filter((one) => one.tagName !== "STYLE").map((one) => one.innerText);
    const holds = () => main() && roots().flatMap(texts).join().includes(marker);
    if (holds()) throw new Error(`"${marker}" was there before the click.`);
    window.elapsed = new Promise((resolve, reject) => addEventListener("pointerdown", async ({ timeStamp }) => {
        do await new Promise(requestAnimationFrame); while (!holds() && performance.now() < timeStamp + 8000);
        setTimeout(() => (holds() ? resolve(performance.now() - timeStamp) : reject(new Error(marker))));
    }, { capture: true, once: true }));
}"""


def pages_and_memory(folder: Path) -> Iterator[Figure]:
    world = World(FACTS, SENTENCES // 2)
    asked = list(world.questions(QUESTIONS))
    with Project.create(folder) as project:
        project.labels.add((prelabelled(range(n, n + 1)) for n in range(SENTENCES // 2)), "labelled")
        project.import_files(world.write(folder))
        project.questions.add(Question(text, answers=(answer,)) for text, answer in asked)
        route = api_url(project) + "ask"
        project.model.hub_reader.get()  # exports it, so that the server does not
    with server_process("-p", folder) as (url, process), chromium() as browser:
        memory, opener, pages = [], build_opener(ProxyHandler({})), []
        for number, (text, _) in enumerate(asked, 1):
            with opener.open(url + route, json.dumps({"question": text}).encode()) as response:
                assert b'"problem"' not in response.read()
            if number % (QUESTIONS // VISITORS) == 0:
                pages.append(page := browser.new_page(viewport={"width": 1440, "height": 900}))
                page.goto(url)
                page.get_by_role("textbox", name="Question").wait_for()
                memory.append(_megabytes(process.pid))
        yield Figure(f"MB after {QUESTIONS:,} questions, with {VISITORS} visitors", memory[-1], 1500, at_most=True)
        yield Figure(
            "  MB more than half way", memory[-1] - memory[len(memory) // 2 - 1], 50, str(memory), at_most=True
        )
        for page in pages[1:]:
            page.close()
        yield from _pages(pages[0])


def _pages(page: Page) -> Iterator[Figure]:
    times = defaultdict(list)
    for _ in range(ROUNDS):
        for role, name, marker in STEPS:
            page.wait_for_timeout(400)
            page.evaluate(STOPWATCH, marker)
            page.get_by_role(role, name=name, exact=role == "link").first.click()
            times[f"{role} {name}"].append(page.evaluate("window.elapsed"))
        page.evaluate(STOPWATCH, "Object queue")
        page.locator(".examples button").last.click()
        times["opening of a stored run"].append(page.evaluate("window.elapsed"))
        page.get_by_role("button", name="Examples").click()
    for name, own in times.items():
        yield Figure(f"Median ms for the {name}", median(own), None, f"the first {own[0]:.0f}")
    every = [one for own in times.values() for one in own]
    yield Figure(f"p95 of all {len(every)} clicks, ms", quantiles(every, n=20)[-1], 300, at_most=True)


def _megabytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) // 1000
