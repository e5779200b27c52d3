"""Each layer, by keyboard and by mouse."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from hoplens.annotations import (
    ROOT,
    Document,
    Fact,
    Question,
    Relation,
    Sentence,
    SentenceReference,
    Span,
    sentence_from_words,
)
from hoplens.app.importing import add_records

TEXT = "Ada Byron left New York today"
PEOPLE_AND_PLACES = (Span(0, 2, "PER"), Span(3, 5, "LOC"))


def parsed(text, heads, **labels):
    sentence = sentence_from_words(text.split())
    tokens = tuple(
        replace(token, pos="NOUN", head=head, dependency="root" if head == ROOT else "obj")
        for token, head in zip(sentence.tokens, heads, strict=True)
    )
    return replace(sentence, tokens=tokens, confirmed=("pos", "dependencies"), **labels)


def test_spans_are_added_nested_relabelled_moved_and_linked_by_keyboard(me):
    me.project.knowledge.add_facts([Fact("New York City", "country", "United States")])
    me.add(TEXT)
    me.visit()
    me.press("Home Shift+ArrowRight p")
    me.press("ArrowRight ArrowRight ArrowRight ArrowRight o")
    assert me.stored().entities == (Span(0, 2, "PER"), Span(4, 5, "ORG"))
    me.press("l")
    me.press("[")
    assert me.stored().entities == PEOPLE_AND_PLACES
    me.press("] }")
    me.press("L")
    me.page.route("**/find_entities", lambda route: None)  # holds them until the route is taken away
    me.page.keyboard.type("york")
    me.press("Enter ArrowRight")  # both before the search has been answered
    me.page.unroute("**/find_entities")
    expect(me.page.locator(".picker")).to_have_count(0)
    me.press("Escape m")
    assert me.stored().entities == (Span(0, 2, "PER"), Span(3, 5, "LOC", "New York City"), Span(4, 5, "MISC"))


def test_a_relation_takes_three_keys_and_a_flip_one(me):
    me.add(TEXT, entities=PEOPLE_AND_PLACES)
    me.visit()
    me.press("Home")
    me.press("R a 2")
    assert me.stored().relations == (Relation((0, 2), (3, 5), "have"),)
    me.press("F")
    assert me.stored().relations == (Relation((3, 5), (0, 2), "have"),)
    me.press("Space")
    me.choose("pla bir", "place of birth")
    me.press("ArrowDown ] ArrowLeft ArrowLeft ArrowLeft R End Shift+ArrowLeft Escape")
    assert me.stored().relations == (Relation((3, 6), (0, 2), "place of birth"),)
    me.press("Home R ArrowRight ArrowRight Enter")
    me.choose("walked out")
    assert me.stored().relations[1] == Relation((0, 2), (2, 3), "walked out")
    assert me.project.labels.sets.all()["relations"][-1].name == "walked out"


def test_the_mouse_alone_labels_relates_resizes_and_accepts(me):
    me.add(TEXT)
    me.visit()
    palette, picker = me.page.locator(".palette"), me.page.locator(".picker")
    me.drag(me.word("Ada"), me.word("Byron"))
    palette.get_by_role("button", name="PER").click()
    me.word("New").dblclick()
    picker.get_by_role("option", name="LOC").click()
    me.drag(me.page.locator(".handle").last, me.word("York"))
    me.drag(me.labels("entities").first, me.labels("entities").last)
    picker.get_by_role("option", name="use").first.click()
    palette.get_by_role("button", name="Flip").click()
    me.drag(me.labels("pos").first, me.word("left"))
    picker.get_by_role("option", name="nsubj").first.click()
    me.page.get_by_role("button", name="Accept").click()
    [work] = me.works()
    assert (work.status, work.sentence.entities) == ("accepted", PEOPLE_AND_PLACES)
    assert work.sentence.relations == (Relation((3, 5), (0, 2), "use"),)
    assert (work.sentence.tokens[0].head, work.sentence.tokens[0].dependency) == (2, "nsubj")


def test_tags_and_features_take_one_key_each_and_streamlit_gets_none(me):
    me.add("Which is not bigger")
    me.visit()
    me.press("ArrowDown r W ArrowRight c ArrowRight t ! ArrowRight j * +")
    assert [(token.pos, token.features, token.pos_confidence) for token in me.stored().tokens] == [
        ("ADV", ("PronType=Int",), None),
        ("CCONJ", (), None),
        ("PART", ("Polarity=Neg",), None),
        ("ADJ", ("Degree=Cmp",), None),
    ]
    expect(me.page.get_by_role("dialog")).to_have_count(0)


def test_tab_visits_doubtful_labels_and_accepting_confirms_only_the_rows_shown(me):
    entities = (Span(0, 2, "PER", confidence=0.99), Span(3, 5, "ORG", confidence=0.4))
    me.add(TEXT, entities=entities, relations=(Relation((0, 2), (3, 5), "is", 0.3),))
    me.visit()
    expect(me.labels("entities")).to_have_text(["PER", "? ORG"])
    me.press("Tab")
    expect(me.page.locator(".label.focused")).to_have_text("? is")
    me.press("Tab l")
    assert me.stored().entities == (entities[0], Span(3, 5, "LOC"))
    me.press("T 3 Enter")
    stored = me.stored()
    assert (stored.entities, stored.relations[0].confidence) == (PEOPLE_AND_PLACES, None)
    assert set(stored.confirmed) == {"entities", "relations"}
    assert stored.tokens[0].pos_confidence == 0.9


def test_a_deleted_suggestion_does_not_come_back(me):
    me.add_record(Sentence("Atlantis sank."))
    me.visit()
    me.press("Tab Delete")
    assert me.stored().entities == ()
    me.visit()
    expect(me.labels("pos")).to_have_count(3)
    expect(me.labels("entities")).to_have_count(0)


@pytest.mark.parametrize(
    ("keys", "layer", "flag"),
    [
        ("Home O", "dependencies", "More than one root"),
        ("Home ArrowRight H a Enter", "dependencies", "form a cycle"),
        ("Home ArrowDown ArrowDown ArrowDown ArrowRight Shift+ArrowRight v", "constituents", "Brackets cross"),
    ],
)
def test_an_impossible_tree_is_flagged_and_never_confirmed(me, keys, layer, flag):
    sentence = parsed("dogs chase cats", [1, ROOT, 1], constituents=(Span(0, 2, "NP"),))
    me.add_record(replace(sentence, confirmed=(*sentence.confirmed, "constituents")))
    me.visit()
    me.press(keys)
    me.expect_notice(flag)
    expect(me.page.locator(".label.impossible")).to_have_count(2)
    me.press("Enter")
    me.expect_notice("before accepting")
    [work] = me.works()
    assert work.status == "edited"
    assert set(work.sentence.confirmed) == {"pos", "dependencies", "constituents"} - {layer}


def test_a_new_head_replaces_the_old_and_brackets_are_made_relabelled_and_removed(me):
    me.add_record(parsed("dogs chase cats", [1, ROOT, 1]))
    me.visit()
    me.press("End H a n")
    assert [(token.head, token.dependency) for token in me.stored().tokens][2] == (0, "nmod")
    me.press("ArrowDown Shift+ArrowLeft v Home n Shift+ArrowRight Shift+ArrowRight b s")
    assert me.stored().constituents == (Span(0, 3, "S"), Span(0, 1, "NP"), Span(1, 3, "VP"))
    me.press(". Delete")
    assert me.stored().constituents == (Span(0, 3, "S"), Span(1, 3, "VP"))


def test_splitting_and_joining_tokens_keeps_labels_on_their_text(me):
    labels = {"entities": (Span(0, 1, "PER"), Span(2, 3, "LOC")), "relations": (Relation((0, 1), (2, 3), "use"),)}
    original = parsed("🚀AnnaLee left Oslo", [1, ROOT, 1], **labels)
    me.add_record(original)
    me.visit()
    me.press("Home X")
    me.choose("🚀anna", "🚀Anna | Lee")
    split = me.stored()
    assert split.words == ["🚀Anna", "Lee", "left", "Oslo"]
    assert [token.head for token in split.tokens] == [2, 0, ROOT, 2]
    assert (split.entities, split.relations) == (
        (Span(0, 2, "PER"), Span(3, 4, "LOC")),
        (Relation((0, 2), (3, 4), "use"),),
    )
    me.press("J")
    assert replace(me.stored(), id=None) == replace(original, confirmed=())
    me.press("J J")
    me.expect_notice("two entities on the same tokens")


def test_skip_flag_and_back(me):
    for word in ("one", "two", "three"):
        me.add(f"sentence {word}")
    me.visit()
    me.press("C")
    me.choose("cryptic: r?", "Flag with this comment")
    me.press("S")
    me.expect_words("sentence two")
    me.press("Enter")
    me.expect_words("sentence three")
    me.press("B")
    me.expect_words("sentence two")
    assert [(w.status, w.flag) for w in me.works()] == [("skipped", "cryptic: r?"), ("accepted", None), ("new", None)]
    assert not me.works()[0].is_correction
    me.press("N")
    me.expect_words("sentence three")
    me.press("Enter")
    expect(me.page.get_by_text("No more sentences here.")).to_be_visible()
    me.press("Control+z")
    me.expect_words("sentence three")
    me.press("?")
    expect(me.page.get_by_role("dialog", name="Keys")).to_contain_text("Next doubtful label")


def test_a_questions_evidence_follows_the_split_of_its_document(me):
    add_records(me.project, "documents", [Document("Mole", "Moles dig they sleep. Moles eat grubs.")], me.source)
    add_records(me.project, "questions", [Question("What do moles eat?")], me.source)
    me.project.knowledge.add_facts([Fact("Mole", "diet", "Grubs")])
    me.visit()
    me.press("N")
    me.expect_words("Moles eat grubs .")
    me.press("N")
    me.expect_words("What do moles eat ?")
    me.press("A")
    me.choose("larvae")
    me.press("E")
    me.choose("eat grubs", "Moles eat grubs.")
    expect(me.page.locator(".question li")).to_have_count(2)
    me.press("E")
    me.choose("mole diet", "Mole —diet→ Grubs")
    expect(me.page.locator(".question li")).to_have_count(3)
    me.works()
    me.visit()
    me.press("Home ArrowRight ArrowRight K")
    me.expect_words("Moles dig")
    assert list(me.project.questions.all()) == [
        Question(
            "What do moles eat?", None, ("larvae",), (SentenceReference("Mole", 2),), (Fact("Mole", "diet", "Grubs"),)
        )
    ]
    me.press("M")
    me.expect_words("Moles dig they sleep .")
    assert next(me.project.questions.all()).evidence_sentences == (SentenceReference("Mole", 1),)
