"""The main job, on the demo and the shipped weights: ask, watch, correct, replay."""

import pytest
from playwright.sync_api import expect

from hoplens.annotations import Document, Fact
from hoplens.app import Project
from hoplens.app.demo import EXAMPLE_QUESTIONS, open_demo
from hoplens.app.importing import add_records

PAPER_QUESTION = EXAMPLE_QUESTIONS[0]
MARKUP = "$5 or $6, *a* <b>x</b> :red[y] <img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def demo(tmp_path_factory, shipped_model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOPLENS_DEMO", str(tmp_path_factory.mktemp("demo")))
        with open_demo() as project:
            yield project


@pytest.fixture(scope="module")
def server(start_server, demo):
    return start_server(demo.folder)


def ask(page, question):
    page.get_by_role("textbox", name="Question").fill(question)
    page.get_by_role("button", name="Ask", exact=True).click()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def word(page, text):
    return page.locator(".word").get_by_text(text, exact=True).first


def test_the_papers_question_is_answered_step_by_step(page, server):
    page.goto(server.url)
    page.locator("button", has_text="Central Western").click()
    expect(page.get_by_role("textbox", name="Question")).to_have_value(PAPER_QUESTION)
    expect(region(page, "Answer").get_by_role("listitem")).to_have_text(["Australian Dollar"])
    expect(region(page, "Evidence").locator(".fact")).to_contain_text(
        ["Central Western Time Zone", "Australian Dollar"]
    )
    for layer in ("entities", "pos", "dependencies", "relations"):
        expect(page.locator(f".label.{layer}:is(.suggested, .doubtful)").first).to_be_visible()

    graph, slider = page.get_by_role("img", name="Subgraph"), page.get_by_role("slider", name="Step")
    slider.press("End")
    slider.press("Home")
    expect(graph).to_have_attribute("aria-label", "Subgraph: Central Western Time Zone")
    expect(region(page, "Object queue").locator(".visited")).to_have_text(["Central Western Time Zone1"])
    page.get_by_label("Step forward").click()
    expect(graph).to_have_attribute("aria-label", "Subgraph: Central Western Time Zone; Australia")
    expect(region(page, "Candidates").locator("tr.chosen")).to_contain_text("← time zone")
    expect(region(page, "Relation queue").locator(".fresh").last).to_contain_text("Australia")


def test_corrections_are_stored_and_replayed(page, server, demo):
    question = "What is the capital of the country whose currency is the Japanese Yen?"
    page.emulate_media(reduced_motion="reduce")
    page.goto(server.url)
    ask(page, question)
    answers, objects = region(page, "Answer"), region(page, "Object queue")
    expect(answers).to_contain_text("Tokyo")
    expect(objects.get_by_label("Nouns")).to_contain_text("country")

    page.locator(".label.pos").nth(6).click()
    page.keyboard.press("v")
    expect(objects.get_by_label("Verbs")).to_contain_text("country")
    expect(answers).to_contain_text("Replayed")

    word(page, "capital").click()
    page.keyboard.press("Shift+R")
    word(page, "currency").click()
    page.keyboard.type("priced in")
    page.keyboard.press("Enter")
    expect(region(page, "Relation queue")).to_contain_text("capitalpriced incurrency")

    page.locator(".label.entities").first.click()
    page.keyboard.press("Delete")
    expect(answers).to_contain_text("Nothing in the question names an entity")
    expect(answers).to_contain_text("Before: Tokyo")
    page.keyboard.press("Control+z")
    expect(answers.get_by_role("listitem")).to_have_text(["Tokyo"])

    stored = demo.labels.corrections_for([question], demo.annotator)[question]
    assert stored.tokens[6].pos == "VERB"
    assert demo.ask(question).analysis.tokens[6].pos == "VERB"


def test_a_question_past_the_limit_gets_a_message(page, server):
    page.goto(server.url)
    ask(page, "why " * 300)
    expect(page.get_by_role("alert")).to_contain_text("the limit is")


def test_markup_in_knowledge_and_questions_stays_text(page, start_server, tmp_path, shipped_model):
    with Project.create(tmp_path) as project:
        project.knowledge.add_facts([Fact("Port Avel", f"mayor {MARKUP}", MARKUP), Fact("Port Avel", "mayor", MARKUP)])
        add_records(project, "documents", [Document(MARKUP, f"Port Avel has {MARKUP} in it.")], "notes")
    page.goto(start_server(tmp_path).url)
    ask(page, "Who is the mayor of Port Avel?")
    expect(region(page, "Answer").get_by_role("listitem")).to_have_text([MARKUP])
    expect(region(page, "Evidence")).to_contain_text(MARKUP)
    page.get_by_role("slider", name="Step").press("End")
    expect(region(page, "Object queue")).to_contain_text(MARKUP)
    ask(page, MARKUP)
    expect(word(page, "onerror=alert(1").or_(word(page, "onerror"))).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)
