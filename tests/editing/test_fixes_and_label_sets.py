import pytest

from hoplens.annotations import HoplensError, Sentence, Span
from hoplens.annotations.fixes import Fix, Hit, Search, hits
from hoplens.app.editing.actions import undo
from hoplens.app.editing.browsing import apply_fix, listing, preview_fix
from hoplens.app.editing.label_sets import add_label, change_label, delete_label, label_counts, merge_labels
from hoplens.db.sentence_search import SentenceFilter


def listed(project, **wanted):
    return [row.id for row in listing(project, SentenceFilter(**wanted), 0).rows]


def fix_all(project, search, fix):
    wanted = SentenceFilter(search)
    return apply_fix(project, wanted, fix, preview_fix(project, wanted, fix).revision)


def entity_names(project):
    return [label.name for label in project.labels.sets.all()["entities"]]


def test_hits_ignore_letter_case_even_where_it_changes_the_length():
    assert hits(Sentence("Maße ÜBER über"), Search("über")) == [Hit(5, 9), Hit(10, 14)]


def test_filters_take_text_and_labels_literally(me, colleague, project):
    me.add("a_b", entities=(Span(0, 1, "PER"),))
    me.add("axb", entities=(Span(0, 1, "per"), Span(0, 1, 'PER"S')))
    colleague.change(2, entities=(Span(0, 1, "PER"),))
    person = Search(layer="entities", label="PER")
    assert listed(project, search=Search("A_B")) == listed(project, search=person) == [1]
    assert listed(project, search=Search(layer="entities", label='PER"S')) == [2]
    assert listed(project, search=person, annotator="colleague") == [2]


def test_a_long_sentence_is_listed_around_its_hit(me, project):
    me.add("x " * 500 + "needle" + " y" * 500)
    [row] = listing(project, SentenceFilter(Search("needle")), 0).rows
    assert [piece.text for piece in row.excerpt if piece.hit] == ["needle"]
    assert sum(len(piece.text) for piece in row.excerpt) < 300


def test_text_is_labelled_only_where_it_is_whole_tokens(me, project):
    project.labels.add([Sentence("in New York."), Sentence("New Yorker")], "file")
    assert fix_all(project, Search("new york"), Fix("entities", "LOC")) == 1
    assert me.entities == [(Span(1, 3, "LOC"),), ()]


def test_a_fix_changes_only_the_uses_that_touch_the_text(me, project):
    me.add("Paris saw Rome", entities=(Span(0, 1, "LOC", confidence=0.5), Span(2, 3, "LOC", confidence=0.5)))
    fix_all(project, Search("paris", "entities", "LOC"), Fix("entities", "PER"))
    assert me.entities == [(Span(0, 1, "PER"), Span(2, 3, "LOC", confidence=0.5))]
    fix_all(project, Search("", "entities", "LOC"), Fix("entities", None))
    assert me.entities == [(Span(0, 1, "PER"),)]


def test_a_fix_is_refused_when_its_preview_is_out_of_date(me, project):
    me.add("Paris")
    wanted, fix = SentenceFilter(Search("Paris")), Fix("entities", "LOC")
    preview = preview_fix(project, wanted, fix)
    me.change(1, entities=(Span(0, 1, "PER"),))
    with pytest.raises(HoplensError, match="since the preview"):
        apply_fix(project, wanted, fix, preview.revision)


def test_renaming_and_merging_carry_everyones_uses_and_are_undone_whole(me, colleague, project):
    me.add("Oslo Bergen", entities=(Span(0, 1, "TOWN", confidence=0.5),))
    colleague.change(1, entities=(Span(1, 2, "TOWN"),))
    names, before = entity_names(project), (me.entities, colleague.entities)
    change_label(project, "entities", "TOWN", {"name": "CITY"})
    merge_labels(project, "entities", "CITY", "LOC")
    assert (me.entities, colleague.entities) == ([(Span(0, 1, "LOC", confidence=0.5),)], [(Span(1, 2, "LOC"),)])
    assert (entity_names(project), label_counts(project)["entities"]) == (names[:-1], {"LOC": 1})
    undo(project)
    undo(project)
    assert (entity_names(project), (me.entities, colleague.entities)) == (names, before)


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (add_label, ["PER"], "already"),
        (add_label, [" "], "no name"),
        (change_label, ["PER", {"name": "LOC"}], "Two labels are named"),
        (change_label, ["PER", {"key": "?"}], "one small letter or digit"),
        (change_label, ["PER", {"colour": "red; background: url(x)"}], "colour"),
        (delete_label, ["PER"], "in use"),
        (merge_labels, ["PER", "nobody"], "no label"),
    ],
)
def test_a_bad_change_to_a_label_set_changes_nothing(me, project, change, arguments, message):
    me.add("Ada", entities=(Span(0, 1, "PER"),))
    before = project.labels.sets.all(), me.entities
    with pytest.raises(HoplensError, match=message):
        change(project, "entities", *arguments)
    assert (project.labels.sets.all(), me.entities) == before
