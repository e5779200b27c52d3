"""The Browse page and the Labels page."""

from playwright.sync_api import expect

from hoplens.annotations import Sentence, Span


def entities_of(me):
    return [work.sentence.entities for work in me.works()]


def test_filters_narrow_the_list_and_a_row_opens_in_the_editor(me):
    me.add("Ada saw Oslo", entities=(Span(2, 3, "LOC"),))
    me.add("Oslo is cold")
    me.add("100% sure")
    me.visit("browse")
    rows = me.page.locator(".sentence")
    expect(rows).to_have_count(3)
    me.page.get_by_label("text").fill("%")
    expect(rows.locator(".excerpt")).to_have_text(["100% sure"])
    me.page.get_by_label("text").fill("oslo")
    expect(rows.locator("mark")).to_have_text(["Oslo", "Oslo"])
    me.press("ArrowDown ArrowDown Enter")
    me.expect_words("Oslo is cold")
    me.press("Home o C Enter Escape Escape Escape")
    expect(rows.last).to_contain_text("flagged")
    me.page.get_by_label("status").select_option("new")
    expect(rows.locator(".excerpt")).to_have_text(["Ada saw Oslo"])
    me.page.get_by_label("status").select_option("")
    me.page.get_by_label("Flagged").check()
    expect(rows.locator(".excerpt")).to_have_text(["Oslo is cold"])
    me.page.get_by_label("Flagged").uncheck()
    me.page.get_by_role("button", name="Any label").click()
    me.choose("LOC")
    me.page.reload()
    expect(rows.locator(".excerpt")).to_have_text(["Ada saw OsloLOC"])


def test_one_fix_for_all_hits_has_a_preview_and_a_single_undo(me):
    for text in ("Paris sang", "Paris danced"):
        me.add(text, entities=(Span(0, 1, "LOC"),))
    me.add("Rome stood", entities=(Span(0, 1, "LOC"),))
    before = [(Span(0, 1, "LOC"),)] * 3
    me.visit("browse", text="paris", layer="entities", label="LOC")
    me.page.get_by_role("button", name="Fix all hits").click()
    me.choose("PER")
    preview = me.page.get_by_role("dialog", name="Preview")
    expect(preview.locator("ins")).to_have_text(["PER", "PER"])
    assert entities_of(me) == before
    preview.get_by_role("button", name="Apply").click()
    expect(me.page.get_by_text("Changed 2 sentences.")).to_be_visible()
    assert entities_of(me) == [(Span(0, 1, "PER"),)] * 2 + before[:1]
    me.press("Control+z")
    expect(me.page.locator(".sentence")).to_have_count(2)
    assert entities_of(me) == before


def test_a_label_is_added_given_a_key_renamed_and_merged(me):
    me.add_record(Sentence("Atlantis hosts jazz"))
    me.visit("labels")
    status = me.page.locator(".message")

    def change(field, label, value):
        me.page.get_by_label(f"{field} of {label}", exact=True).fill(value)
        me.press("Enter")

    me.page.get_by_label("Find or add").fill("GENRE")
    me.press("Enter")
    change("key", "GENRE", "p")
    expect(status).to_have_text("Two labels have the key 'p'.")
    change("key", "GENRE", "g")
    change("guideline", "GENRE", "A kind of music")
    change("name", "LOC", "PLACE")
    expect(status).to_have_text("Renamed LOC to PLACE.")
    me.visit()
    expect(me.labels("entities")).to_have_text(["? PLACE"])
    me.press("End g")
    me.expect_notice("A kind of music")
    me.works()
    me.visit("labels")
    me.page.locator("tr[data-name=GENRE]").get_by_role("button", name="Merge").click()
    me.choose("MISC")
    expect(status).to_have_text("Merged GENRE into MISC.")
    me.visit()
    expect(me.labels("entities")).to_have_text(["? PLACE", "MISC"])
