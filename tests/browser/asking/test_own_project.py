"""The debugger and the pages around it, on a project whose names are markup."""

import pytest
from playwright.sync_api import expect

from hoplens.annotations import Document, Fact, Override, Question
from hoplens.app import Project
from hoplens.app.importing import add_records

MARKUP = "$5 or $6, *a* <b>x</b> :red[y] </script><img src=x onerror=alert(1)>"
MAYOR = "Who is the mayor of Port Avel?"
PARALLEL = [Fact("Marn", "ally", "Ostra"), Fact("Marn", "rival", "Ostra"), Fact("Ostra", "patron", "Marn")]


@pytest.fixture(scope="module")
def project(tmp_path_factory, shipped_model):
    with Project.create(tmp_path_factory.mktemp("own")) as project:
        project.knowledge.add_facts([Fact("Port Avel", f"mayor {MARKUP}", MARKUP), Fact("Port Avel", "mayor", MARKUP)])
        project.knowledge.add_facts(PARALLEL)
        add_records(project, "documents", [Document(MARKUP, f"Port Avel has {MARKUP} in it.")], "notes")
        asked = [
            Question(MAYOR, answers=(MARKUP,), kind=MARKUP),
            Question("Who is the ally of Marn?", answers=("=1+1",)),
        ]
        add_records(project, "questions", asked, MARKUP)
        yield project


@pytest.fixture(scope="module")
def server(start_server, project):
    return start_server(project.folder)


def test_markup_in_knowledge_and_questions_stays_text(page, debugger, server):
    page.goto(server.url)
    debugger.ask(MAYOR)
    debugger.expect_answers(MARKUP)
    for name in ("Evidence", "Object queue", "Ranked answers"):
        expect(debugger.region(name)).to_contain_text(MARKUP)
    debugger.ask(MARKUP)
    expect(page.locator(".word", has_text="onerror")).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_an_exported_page_steps_through_by_itself(page, debugger, server, tmp_path):
    page.goto(server.url)
    debugger.ask(MAYOR)
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        debugger.press("A page that works offline")
    download.value.save_as(tmp_path / "run.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto((tmp_path / "run.html").as_uri())
    debugger.expect_answers(MARKUP)
    page.keyboard.press("ArrowRight")
    debugger.click_in_graph("Port Avel")
    expect(page.get_by_role("complementary")).to_contain_text("Linked from the question")
    expect(debugger.status).to_contain_text("Step 1 ")
    expect(page.get_by_role("button", name="Ban")).to_have_count(0)
    assert set(requests) <= {"file", "data"}


def test_parallel_facts_can_each_be_clicked(page, debugger, server, project):
    forced = [Override("force", f"'Marn' {hop}") for hop in (">'ally'", ">'rival'", "<'patron'")]
    project.ask("Who is the ally of Marn?", overrides=forced)
    page.goto(f"{server.url}/?run={project.runs.recent()[0].id}&step=1")
    for fact, kind in zip(PARALLEL, ("node", "edge", "edge"), strict=True):
        debugger.click_in_graph(fact.relation, kind)
        expect(page.get_by_role("complementary").locator(".fact")).to_have_text(fact.head + fact.relation + fact.tail)
        debugger.press("Close")


def test_facts_names_and_documents_are_changed_and_taken_back(page, debugger, server, project):
    page.goto(f"{server.url}/knowledge")
    page.get_by_role("searchbox").fill("port")
    debugger.press("Port Avel")
    page.get_by_label("Another name").fill("Avelport")
    page.keyboard.press("Enter")
    row = page.locator(".facts li", has_text="Avelport")
    debugger.press("Fix", row)
    page.keyboard.type("Avelharbour")
    page.keyboard.press("Enter")
    expect(page.locator(".facts li", has_text="Avelharbour")).to_be_visible()
    assert project.knowledge.entities_named(["avelport", "avelharbour"]) == {"avelharbour": ["Port Avel"]}

    page.locator(".mentions button").click()
    expect(page.get_by_label("Title")).to_have_value(MARKUP)
    page.get_by_label("Text").fill("Cranes crowd the quay.")
    debugger.press("Save")
    expect(page.get_by_role("status")).to_have_text("Saved")
    assert project.knowledge.search("quay", 1)
    debugger.press("History")
    debugger.press("Take back")
    expect(page.locator(".history li")).to_have_count(4)
    assert not project.knowledge.search("quay", 1)


def test_two_evaluations_are_compared_and_a_question_opens_in_the_debugger(page, debugger, server, project):
    page.goto(f"{server.url}/evaluate")
    debugger.press("Run")
    expect(page.get_by_test_id("stMetric").filter(has_text="P@1")).to_contain_text("50.0")
    expect(page.get_by_test_id("stButtonGroup")).to_contain_text("not in the knowledge")
    page.get_by_role("combobox", name="Answer from").click()
    page.get_by_role("option", name="Text only").click()
    debugger.press("Run")
    expect(page.get_by_test_id("stMetric").filter(has_text="P@1")).to_have_text("P@10.0")
    page.get_by_role("combobox", name="Compared with").click()
    page.get_by_role("option", name="Run 1").click()
    expect(page.get_by_test_id("stMetric").filter(has_text="P@1")).to_contain_text("-50.0")
    expect(page.locator("img[src=x]")).to_have_count(0)
    page.goto(f"{server.url}/{page.get_by_role('gridcell', name='against=', include_hidden=True).first.text_content()}")
    expect(debugger.status).to_contain_text("first differ")


def test_a_visitor_corrects_a_label_and_nothing_is_stored(page, debugger, start_server, project):
    before = project.labels.revision(), project.runs.recent()
    page.goto(start_server(project.folder, options=["--read-only"]).url)
    debugger.ask(MAYOR)
    page.locator(".label.entities").first.click()
    page.keyboard.press("Delete")
    expect(page.locator(".override")).to_contain_text("Relabelled")
    expect(debugger.status).to_contain_text("first differ at step 0")
    expect(page.get_by_role("button", name="Keep as right")).to_have_count(0)
    expect(page.get_by_role("link", name="Annotate")).to_have_count(0)
    assert (project.labels.revision(), project.runs.recent()) == before
