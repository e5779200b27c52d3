"""The main job, on the demo and the shipped weights: ask, watch, fork, correct, replay."""

import pytest
from playwright.sync_api import expect

from hoplens.annotations import Document, Fact, Question
from hoplens.app.demo import EXAMPLE_QUESTIONS

PAPER_QUESTION = EXAMPLE_QUESTIONS[0]
TOKYO = "What is the capital of the country whose currency is the Japanese Yen?"
VIEW = "({ network }) => [network.getScale(), network.getViewPosition(), network.getPositions()]"


@pytest.fixture(autouse=True)
def opened(page, server):
    page.goto(server.url)


def word(page, text):
    return page.locator(".word").get_by_text(text, exact=True).first


def test_the_papers_question_is_answered_and_every_view_follows_the_step(page, debugger):
    page.locator("button", has_text="The paper's own question").click()
    expect(page.get_by_role("textbox", name="Question")).to_have_value(PAPER_QUESTION)
    debugger.expect_answers("Australian Dollar")
    expect(debugger.region("Evidence").locator(".fact")).to_contain_text(["Central Western", "Australian Dollar"])
    expect(debugger.region("Pick").locator("tr.chosen")).to_contain_text("End of evidence")
    expect(debugger.region("Coverage")).to_contain_text("Stopped")
    expect(debugger.region("Ranked answers").locator("tr.chosen")).to_contain_text("Australian Dollar")
    for layer in ("entities", "pos", "dependencies", "relations"):
        expect(page.locator(f".label.{layer}:is(.suggested, .doubtful)").first).to_be_visible()

    page.keyboard.press("Home")
    expect(debugger.graph).to_have_attribute("aria-label", "Subgraph: Central Western Time Zone")
    expect(debugger.region("Object queue").locator(".visited")).to_have_text(["Central Western Time Zone1"])
    expect(debugger.region("Covered").locator("mark")).to_have_text(["Central", "Western", "Time", "Zone"])
    page.keyboard.press("ArrowRight")
    expect(debugger.graph).to_have_attribute("aria-label", "Subgraph: Central Western Time Zone; Australia")
    expect(debugger.region("Candidates").locator("tr.chosen")).to_contain_text("← time zone")
    expect(debugger.region("Relation queue").locator(".fresh").last).to_contain_text("Australia")


def test_a_step_moves_no_node_and_keeps_zoom_and_pan(page, debugger):
    debugger.ask(PAPER_QUESTION)
    debugger.press("First step")
    debugger.press("Zoom in")
    box = debugger.graph.bounding_box()
    page.mouse.move(box["x"] + 30, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + 90, box["y"] + 60, steps=4)
    page.mouse.up()
    *view, places = debugger.graph.evaluate(VIEW)
    debugger.press("Step forward")
    *view_after, places_after = debugger.graph.evaluate(VIEW)
    expect(debugger.graph).to_have_attribute("aria-label", "Subgraph: Central Western Time Zone; Australia")
    assert view_after == view
    assert places.items() < places_after.items()


def test_a_breakpoint_pauses_the_playing(page, debugger):
    debugger.ask(PAPER_QUESTION)
    page.get_by_text("Breakpoints").click()
    page.get_by_label("this entity enters").fill("australia")
    debugger.press("Play")
    expect(debugger.status).to_contain_text("Breakpoint: Australia entered")
    expect(page.locator(".player .play")).to_have_text("Play")
    expect(debugger.status).to_contain_text("Step 1 ")


def test_a_group_opens_and_an_operator_shows_what_it_weighed(page, debugger):
    debugger.ask("Which countries that border Germany do not use the Euro?")
    expect(debugger.region("Operators")).to_contain_text("takes 9 entities")
    assert "Netherlands" not in debugger.graph.get_attribute("aria-label")
    debugger.click_in_graph("Austria…")
    assert "Netherlands" in debugger.graph.get_attribute("aria-label")
    expect(page.get_by_role("complementary")).to_contain_text("Gain")


def test_a_fork_stands_beside_its_run_and_has_a_url(page, debugger):
    debugger.ask(TOKYO)
    debugger.press("First step")
    debugger.press("Relink")
    page.get_by_label("Start from this entity").last.fill("Australian Dol")
    page.keyboard.press("Enter")
    expect(debugger.status).to_contain_text("first differ at step 0")
    expect(debugger.region("Answer")).to_contain_text("Canberra")
    debugger.press("Step forward")
    page.reload()
    expect(debugger.status).to_contain_text("Step 1 ")
    expect(page.get_by_role("region", name="Answer", exact=True).first).to_contain_text("Tokyo")
    page.get_by_label("Undo Linked").click()
    expect(debugger.region("Answer")).to_contain_text("Tokyo")


def test_why_not_finds_a_small_budget_and_its_fork_is_kept(page, debugger, demo):
    debugger.ask(PAPER_QUESTION)
    page.get_by_text("Settings", exact=True).click()
    page.get_by_label("Most objects in the queue").fill("1")
    debugger.press("Fork with these")
    expect(debugger.status).to_contain_text("first differ at step 1")
    page.get_by_label("Expected answer").fill("australian dollar")
    debugger.press("Why not?")
    expect(page.locator(".tools .banner")).to_contain_text("Stopped early")
    page.get_by_role("button", name="Test it").click()
    expect(debugger.region("Answer").get_by_role("listitem")).to_have_text(["Australian Dollar"])
    debugger.press("Keep as right")
    expect(page.locator(".tools .banner")).to_contain_text("Kept as a regression case")
    assert [case.answers for case in demo.questions.all()] == [("Australian Dollar",)]


def test_an_old_run_says_what_has_changed_since(page, debugger, demo):
    debugger.ask("What is the capital of Peru?")
    demo.knowledge.add_facts([Fact("Peru", "capital", "Cusco")])
    page.reload()
    debugger.press("Run it again")
    expect(debugger.region("Answer")).to_contain_text("Cusco")


def test_corrections_are_stored_and_replayed(page, debugger, demo):
    debugger.ask(TOKYO)
    objects = debugger.region("Object queue")
    expect(objects.get_by_label("Nouns")).to_contain_text("country")
    page.locator(".label.pos").nth(6).click()
    page.keyboard.press("v")
    expect(objects.get_by_label("Verbs")).to_contain_text("country")

    word(page, "capital").click()
    page.keyboard.press("Shift+R")
    word(page, "currency").click()
    page.keyboard.type("priced in")
    page.keyboard.press("Enter")
    expect(debugger.region("Relation queue")).to_contain_text("capitalpriced incurrency")

    page.locator(".label.entities").first.click()
    page.keyboard.press("Delete")
    expect(debugger.region("Answer")).to_contain_text("Nothing in the question names an entity")
    debugger.expect_answers("Tokyo")
    page.keyboard.press("Control+z")
    debugger.expect_answers("Tokyo", "Tokyo")
    assert demo.ask(TOKYO).analysis.tokens[6].pos == "VERB"


def test_an_imported_question_is_found_and_read_from_its_own_paragraphs(page, debugger, demo):
    context = [Document("Tarn Mill", "Tarn Mill is a mill. It closed because the river silted up.")]
    demo.questions.add([Question("Why did Tarn Mill close?", context=tuple(context))], "mine")
    page.reload()
    page.get_by_role("searchbox").fill("tarn CLOSE")
    page.locator("button", has_text="Why did Tarn Mill").click()
    expect(debugger.region("Answer")).to_contain_text("silted up")
    debugger.settle()
    debugger.press("First step")
    expect(debugger.region("Pick").locator("blockquote")).to_contain_text("Tarn Mill is a mill. It closed")


def test_a_question_past_the_limit_and_an_unknown_run_get_a_message(page, debugger, server):
    debugger.ask("why " * 300)
    expect(page.get_by_role("alert")).to_contain_text("the limit is")
    page.goto(f"{server.url}/?run=99999")
    expect(page.get_by_role("alert")).to_contain_text("no run 99999")


def test_the_demos_failure_is_repaired_by_a_label(page, debugger):
    page.locator("button", has_text="A failure").click()
    expect(debugger.region("Answer")).to_contain_text("Nothing in the question names")
    page.locator(".label.entities").first.click()
    page.keyboard.press("Shift+L")
    page.keyboard.type("Thailand")
    page.keyboard.press("Enter")
    debugger.expect_answers("Thai Baht")
