"""Two annotators and an admin, in the browser. The tests follow one another."""

import pytest
from playwright.sync_api import expect

from hoplens.annotations.choices import Choice
from hoplens.annotations.suspects import Suspect
from hoplens.db.trainings import SuspectStore


@pytest.fixture(scope="module", autouse=True)
def served(team):
    team.serve()


def gold(team):
    return [[span.label for span in s.entities] for _, s, is_gold in team.project.gold.sentences() if is_gold]


def label_all(team, page, name, keys_of_first=()):
    team.sign_in(page, name, "annotate")
    for number in (1, 2, 3):
        expect(page.locator(".about")).to_contain_text(f"#{number}")
        expect(page.locator(".doubts")).to_have_text("1 doubtfulTab")  # the suggestion, and nobody's label
        for key in (*(keys_of_first if number == 1 else ()), "Enter"):
            page.keyboard.press(key)
    expect(page.get_by_text("No more sentences here.")).to_be_visible()


def test_a_wrong_password_is_refused_and_a_viewer_gets_no_editor(team, page):
    page.goto(team.server.url)
    page.get_by_label("Name").fill("guest")
    page.get_by_label("Password").fill("not the password")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    team.sign_in(page, "guest")
    expect(page.get_by_role("link", name="Annotate")).to_have_count(0)


def test_annotators_work_blind_and_identical_labels_merge(team, page):
    label_all(team, page, "ada")
    page.get_by_role("link", name="Account").click()
    page.get_by_role("button", name="Sign out", exact=True).click()
    expect(page.get_by_text("Sign in to Hoplens")).to_be_visible()
    label_all(team, page, "bo", ("Tab", "o"))
    assert gold(team) == [["LOC"], ["LOC"]]


def test_a_confusion_leads_to_its_sentence_which_two_keys_settle(team, page):
    team.sign_in(page, "chief", "review")
    page.get_by_role("tab", name="Agreement").click()
    page.get_by_title("LOC against ORG: 1 sentence").click()
    expect(page.locator(".whole")).to_have_text("Atlantis sank <b>twice</b>.")
    expect(page.locator(".option")).to_have_text(["1LOCada", "2ORGbo"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Choose an option")
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That was the last one.")).to_be_visible()
    assert gold(team) == [["ORG"], ["LOC"], ["LOC"]]


def test_a_likely_mistake_is_one_key_from_its_fix(team, page):
    found = [
        Suspect(n, "entities", place, Choice(("LOC",)), Choice(("MISC",)), 1 / n)
        for n, place in ((2, (13, 21)), (3, (12, 20)))
    ]
    SuspectStore(team.project.database, "gold").replace_all(found)
    team.sign_in(page, "chief", "review")
    expect(page.locator(".change")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator(".change")).to_have_count(1)
    assert gold(team) == [["ORG"], ["MISC"], ["LOC"]]
    page.keyboard.press("e")
    expect(page.locator(".about")).to_contain_text("accepted")
    page.get_by_role("button", name="Back").click()
    page.keyboard.press("k")
    expect(page.locator(".change")).to_have_count(0)
    for left in (1, 2):
        page.keyboard.press("Control+z")
        expect(page.locator(".change")).to_have_count(left)
    assert gold(team) == [["ORG"], ["LOC"], ["LOC"]]


def test_the_team_page_adds_an_account(team, page):
    team.sign_in(page, "chief", "team")
    page.get_by_label("Name", exact=True).fill("*cy*")
    page.get_by_label("Password", exact=True).fill(team.password("cy"))
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("*cy*")).to_be_visible()
    assert team.project.accounts.all()["*cy*"].role == "annotator"
