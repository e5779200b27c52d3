"""The outbox, conflicts and undo."""

import random

import pytest
from playwright.sync_api import expect

from hoplens.annotations import Relation, Span
from hoplens.app.editing.actions import history_of

WORDS = [f"w{number}" for number in range(200)]
# From inside the page, since each of Playwright's own key presses takes longer than 5 ms.
TAG_QUICKLY = """async (canvas, count) => {
    for (let made = 0; made < count; made++) {
        for (const key of ["n", "ArrowRight"]) {
            canvas.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, composed: true}));
        }
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
}"""


def tag_quickly(me, count):
    me.page.locator(".canvas").evaluate(TAG_QUICKLY, count)


def assert_all_tagged_once_and_in_order(me, since):
    assert [token.pos for token in me.stored().tokens] == ["NOUN"] * len(WORDS)
    actions = history_of(me.project).latest(["done", "conflict"])[::-1][since:]
    assert [(action.description, action.state) for action in actions] == [(f"Tag “{w}” as NOUN", "done") for w in WORDS]


@pytest.fixture
def earlier_actions(me):
    me.add(" ".join(WORDS))
    me.visit()
    me.press("ArrowDown")
    return len(history_of(me.project).latest(["done", "conflict"]))


def test_200_quick_edits_survive_a_reload(me, earlier_actions):
    tag_quickly(me, 150)
    me.page.route("**/save", lambda route: None)  # the rest are still unsent at the reload
    tag_quickly(me, 50)
    expect(me.page.locator(".save-mark")).to_have_attribute("data-state", "saving")
    me.page.goto("about:blank")
    me.page.unroute_all(behavior="ignoreErrors")
    me.visit()
    assert_all_tagged_once_and_in_order(me, earlier_actions)


def test_200_quick_edits_survive_the_servers_death_half_way(me, earlier_actions):
    tag_quickly(me, 100)
    me.server.kill()
    tag_quickly(me, 99)
    expect(me.page.locator(".save-mark")).to_contain_text("Offline")
    me.page.wait_for_timeout(4000)  # by when Streamlit, left to itself, has opened a dialog that takes the keys
    me.press("n")
    me.server.start()
    assert_all_tagged_once_and_in_order(me, earlier_actions)
    me.page.reload()
    expect(me.labels("pos.confirmed")).to_have_count(len(WORDS))


def test_an_edit_whose_receipt_is_lost_is_stored_once(me):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    me.add("Ada left")
    me.visit()
    me.page.route("**/save", lose_the_reply, times=1)
    me.press("Home p")
    assert me.stored().entities == (Span(0, 1, "PER"),)
    me.press("U")
    expect(me.page.locator(".history li").filter(has_text="Add PER “Ada”")).to_have_count(1)


@pytest.mark.parametrize(
    ("choice", "outcome"),
    [("Keep the stored one", (Span(0, 1, "PER"),)), ("Use the conflicting one", (Span(1, 2, "LOC"),))],
)
def test_a_second_tab_gets_a_conflict_and_overwrites_nothing(me, choice, outcome):
    me.add("Ada Oslo")
    second = me.in_new_tab()
    me.visit()
    second.visit()
    me.press("Home p")
    me.works()
    second.press("End l")
    expect(second.page.get_by_role("alert").filter(has_text="Conflict")).to_contain_text("Add LOC “Oslo”")
    assert second.stored().entities == (Span(0, 1, "PER"),)
    second.visit()
    expect(second.labels("entities")).to_have_text(["PER"])
    second.page.get_by_role("button", name="Show the other").click()
    expect(second.labels("entities")).to_have_text(["LOC"])
    second.page.get_by_role("button", name=choice).click()
    expect(second.page.locator(".banner")).to_have_count(0)
    assert second.stored().entities == outcome


def test_undo_after_leaving_the_page_brings_back_a_span_and_its_relations(me):
    entities = (Span(0, 1, "PER"), Span(2, 3, "LOC"))
    relations = (Relation((0, 1), (2, 3), "residence"), Relation((2, 3), (0, 1), "have"))
    me.add("Ada left Oslo", entities=entities, relations=relations)
    me.visit()
    me.press("Home Delete")
    me.expect_notice("Delete PER “Ada” and its 2 relations")
    assert me.stored().relations == ()
    me.page.get_by_role("link", name="Labels").click()
    me.page.locator("tbody tr").first.wait_for()
    me.page.get_by_role("link", name="Annotate").click()
    me.wait_for_editor()
    me.press("Control+z")
    me.expect_notice("Undid: Delete PER")
    expect(me.labels("relations")).to_have_count(2)
    assert (me.stored().entities, me.stored().relations) == (entities, relations)
    me.press("Control+y")
    me.expect_notice("Redid")
    assert me.stored().entities == entities[1:]


def test_keys_pressed_during_an_undo_apply_to_its_result(me):
    me.add("Ada left")
    me.visit()
    me.press("Home p o Control+z Control+z l")
    expect(me.labels("entities")).to_have_text(["LOC"])
    assert me.stored().entities == (Span(0, 1, "LOC"),)
    assert history_of(me.project).sentences_in_conflict() == []


def test_whatever_the_keys_the_server_takes_every_edit_and_stores_what_is_on_screen(me):
    moves = ["ArrowLeft", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowUp", "ArrowDown", "Tab", "."]
    edits = ["p", "n", "s", "2", "[", "]", "{", "}", "F", "V", "O", "J", "+", "Delete"]
    with_a_choice = ["X", "R a", "R d", "H s", "H f"]
    me.add("Anna Lee and Bob saw Atlantis near New York before anyone else could")
    me.visit()
    me.press("Home")
    picker, chance = me.page.locator(".picker"), random.Random(0)
    for keys in chance.choices(moves * 2 + edits + with_a_choice, k=300):
        me.press(keys)
        if keys in with_a_choice and picker.count():
            me.press("Enter")
    me.works()
    expect(me.page.locator(".banner")).to_have_count(0)
    drawn = me.page.locator(".word, .label:not(.absent)")
    on_screen = drawn.all_text_contents()
    assert all(me.labels(layer).count() for layer in ("entities", "relations", "dependencies", "constituents"))
    me.visit()
    expect(drawn).to_have_text(on_screen)
