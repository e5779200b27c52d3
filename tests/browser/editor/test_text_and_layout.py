"""Awkward text, and crowded sentences."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from hoplens.annotations import Fact, Relation, Sentence, Span, Token
from hoplens.annotations.formats import Source, choose_reader

MARKUP = "$5 or $6, *a* <b>x</b> :red[y] <img src=x onerror=alert(1)>"


def boxes(locator):
    return locator.evaluate_all("elements => elements.map((element) => element.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def exported(me, tmp_path):
    me.works()
    me.project.export(tmp_path / "out.jsonl")
    source = Source(tmp_path / "out.jsonl")
    return next(sentence for sentence in choose_reader(source, None, None).read(source) if sentence.id == me.source)


@pytest.mark.parametrize(
    ("text", "first", "last", "offsets"),
    [
        ("🚀 to Oslo", "Oslo", "Oslo", (5, 9)),
        ("Hi.\r\nAda left", "Ada", "Ada", (5, 8)),
        ("in New  York\nCity now", "New", "City", (3, 17)),
    ],
)
def test_offsets_count_code_points_of_the_unaltered_text(me, tmp_path, text, first, last, offsets):
    me.add_record(Sentence(text))
    me.visit()
    me.drag(me.word(first), me.word(last))
    me.press("l")
    sentence = exported(me, tmp_path)
    [span] = sentence.entities
    assert sentence.text == text
    assert (sentence.tokens[span.start].start, sentence.tokens[span.end - 1].end) == offsets


def test_chinese_keeps_its_order_and_its_tokens(me, tmp_path):
    me.add_record(Sentence("我住在北京", tuple(Token(n, n + 1) for n in range(5))))
    me.visit()
    lefts = [box["left"] for box in boxes(me.page.locator(".word"))]
    assert lefts == sorted(lefts)
    me.press("End ArrowLeft J l")
    sentence = exported(me, tmp_path)
    assert (sentence.words, sentence.entities) == (["我", "住", "在", "北京"], (Span(3, 4, "LOC"),))


def test_right_to_left_text_runs_from_the_right_and_latin_words_in_it_from_the_left(me):
    words = ["דוד", "גר", "New", "York", "היום"]
    me.add(" ".join(words))
    me.visit()
    lefts = dict(zip(words, (box["left"] for box in boxes(me.page.locator(".word"))), strict=True))
    assert sorted(words, key=lefts.__getitem__) == ["היום", "New", "York", "גר", "דוד"]
    me.press("Home Shift+ArrowLeft p")
    assert me.stored().entities == (Span(0, 2, "PER"),)


def test_markup_is_shown_as_it_is(me):
    me.project.knowledge.add_facts([Fact(MARKUP, "is", "odd")])
    me.add(MARKUP, entities=(Span(0, 1, MARKUP),), relations=(Relation((0, 1), (3, 4), MARKUP),))
    me.visit()
    me.expect_words(MARKUP)
    expect(me.labels("relations")).to_have_attribute("title", MARKUP)
    me.press("Home L")
    me.choose("onerror", MARKUP)
    me.expect_notice(f"to {MARKUP}")
    me.press("C")
    me.choose(MARKUP, "Flag")
    expect(me.page.locator(".tag.flag")).to_have_text(f"⚑ {MARKUP}")
    me.press("U")
    expect(me.page.locator(".history li").first).to_contain_text(MARKUP)
    me.visit("browse", text=MARKUP)
    expect(me.page.locator("mark")).to_have_text(MARKUP)
    me.page.get_by_role("tab", name="Progress").click()
    me.page.locator(".mark-rect path[aria-label*='onerror']").first.hover()
    expect(me.page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)
    me.visit("labels")
    expect(me.page.locator("input[name=name]").last).to_have_value(MARKUP)


def test_dragging_across_a_label_selects_tokens_only(me):
    me.add("the Ada Byron prize", entities=(Span(1, 3, "PER"),))
    me.visit()
    me.drag(me.word("the"), me.labels("entities"), me.labels("pos").nth(2), me.word("prize"))
    me.press("m")
    assert me.stored().entities == (Span(0, 4, "MISC"), Span(1, 3, "PER"))


def test_parallel_relations_are_each_readable_and_clickable(me):
    names = ["place of birth", "residence", "have"]
    ends = [((0, 1), (1, 2)), ((0, 1), (1, 2)), ((1, 2), (0, 1))]
    me.add("A B", relations=tuple(Relation(*pair, name) for pair, name in zip(ends, names, strict=True)))
    me.visit()
    for name in names:
        label = me.labels("relations").filter(has_text=name)
        label.click()
        expect(me.page.locator(".label.focused")).to_have_text(name)
        assert label.evaluate("element => element.scrollWidth <= element.clientWidth")


def test_arcs_over_wrapped_lines_cover_neither_text_nor_each_other(me):
    pairs = [(start, (start * 7 + 3) % 60) for start in range(0, 60, 3)]
    relations = tuple(Relation((a, a + 1), (b, b + 1), "member of") for a, b in pairs if a != b)
    me.add(
        " ".join(f"word{n}" for n in range(60)), relations=relations, entities=(Span(5, 30, "ORG"), Span(6, 8, "PER"))
    )
    me.visit()
    words, labels = boxes(me.page.locator(".word")), boxes(me.page.locator(".label"))
    assert len({box["top"] for box in words}) > 2
    assert me.labels("relations").count() > len(relations)  # those that wrap are labelled on both lines
    assert not [pair for pair in combinations(words + labels, 2) if overlap(*pair)]
    assert not [arc for arc in boxes(me.page.locator(".arc")) if any(overlap(arc, word) for word in words)]


def test_in_a_long_dense_item_a_span_shows_only_its_own_arcs(me):
    entities = tuple(Span(n * 16, n * 16 + 2, "ORG") for n in range(300))
    relations = tuple(Relation(a.range, b.range, "part of") for a, b in zip(entities[::2], entities[1::2], strict=True))
    me.add(" ".join(f"w{n}" for n in range(5000)), entities=entities, relations=relations)
    me.visit()
    shown = me.labels("relations:not(.hidden)")
    assert shown.count() >= 150
    me.page.locator(".word").last.evaluate("word => { word.untouched = true }")
    me.press("Home l")
    expect(shown).to_have_count(1)
    assert me.page.locator(".word").last.evaluate("word => word.untouched")
    assert me.stored().entities[:2] == (Span(0, 2, "LOC"), entities[1])
