import pytest
from msgspec.structs import replace

from hoplens.annotations import ROOT, HoplensError, Question, Relation, Sentence, SentenceReference, Span, Token
from hoplens.annotations.edits import Edit, Patch, Splice
from hoplens.annotations.work import Supervision
from hoplens.app.editing import items
from hoplens.app.editing.actions import history, redo, undo
from hoplens.app.importing import add_records

ADA, OSLO = Span(0, 1, "PER"), Span(2, 3, "LOC")


@pytest.fixture(autouse=True)
def sentence(me):
    me.add("Ada left Oslo")


def outcomes(receipts):
    return [receipt.outcome for receipt in receipts]


def test_an_edit_sent_twice_is_stored_once(me, project):
    edit = me.edit(1, entities=(ADA,))
    assert outcomes(me.send(edit, edit) + me.send(edit)) == ["saved"] * 3
    assert (me.entities, len(history(project))) == ([(ADA,)], 1)


def test_every_edit_that_builds_on_a_conflict_is_one_too(me, project):
    stale = me.edit(1, entities=(OSLO,))
    following = me.edit(1, base=stale.id, relations=(Relation((0, 1), (2, 3), "is"),))
    me.change(1, entities=(ADA,))
    assert outcomes(me.send(stale, following, stale)) == ["conflict"] * 3
    [item] = items.items(project, [1])
    assert item.sentence.entities == (ADA,)
    assert (item.conflict.edits, item.conflict.sentence.entities) == (
        [stale.description, following.description],
        (OSLO,),
    )


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ({"entities": (Span(2, 4, "LOC"),)}, "does not fit"),
        ({"entities": (Span(1, 1, "LOC"),)}, "does not fit"),
        ({"entities": (Span(0, 1, " "),)}, "no name"),
        ({"relations": (Relation((0, 1), (-1, 2), "is"),)}, "does not fit"),
        ({"tokens": (Token(0, 5), Token(4, 8))}, "overlaps"),
        ({"tokens": (Token(0, 3, head=7),)}, "has head 7"),
        ({"tokens": (Token(0, 3, head=1), Token(4, 8, head=0)), "confirmed": ("dependencies",)}, "cycle"),
        ({"tokens": (Token(0, 3, head=ROOT), Token(4, 8, head=ROOT)), "confirmed": ("dependencies",)}, "roots"),
        ({"constituents": (Span(0, 2, "NP"), Span(1, 3, "VP")), "confirmed": ("constituents",)}, "cross"),
        ({"confirmed": ("colours",)}, "colours"),
        ({"supervision": Supervision(("Oslo",))}, "Only a question"),
    ],
)
def test_a_bad_edit_is_refused_and_holds_up_no_other(me, labels, reason):
    refused, saved = me.send(me.edit(1, **labels), me.edit(1, entities=(ADA,)))
    assert (refused.outcome, saved.outcome) == ("refused", "saved")
    assert reason in refused.reason
    assert me.entities == [(ADA,)]


def test_no_edit_alters_the_text(me):
    edit = replace(me.edit(1, entities=()), shown=Sentence("Bob left Oslo"))
    assert outcomes(me.send(edit)) == ["refused"]


def test_a_run_gets_corrections_and_given_labels_but_not_stored_suggestions(me, colleague, project):
    me.add("only suggested", entities=(Span(0, 1, "PER", confidence=0.9),))
    me.add("given", entities=(ADA,))
    texts = ["Ada left Oslo", "only suggested", "given", "unknown"]
    assert project.labels.corrections_for(texts, "me").keys() == {"given"}
    me.change(2, entities=())
    colleague.change(1, entities=(ADA,))
    assert project.labels.corrections_for(texts, "me").keys() == {"given", "only suggested"}


def test_an_asked_question_is_stored_by_its_first_edit(me, project):
    analysis = Sentence("Wer?", (Token(0, 3, "X", pos_confidence=0.5), Token(3, 4)))
    assert items.item_for(project, analysis).version is None
    patch = Patch(entities=Splice(0, 0, (ADA,)))
    [receipt] = me.send(Edit("first", None, "Add", "edited", shown=analysis, patch=patch))
    item = items.item_for(project, analysis)
    assert (item.id, item.sentence) == (receipt.sentence_id, replace(analysis, entities=(ADA,)))


def test_a_new_model_fills_only_absent_layers(me, project, monkeypatch):
    me.change(1, entities=(ADA,), confirmed=("relations",))
    old = me.sentences[0]
    tagged = tuple(replace(token, pos="X", pos_confidence=0.9) for token in old.tokens)
    new = replace(old, tokens=tagged, entities=(OSLO,), relations=(Relation((0, 1), (2, 3), "is", 0.9),))
    monkeypatch.setattr(project, "analyze", lambda sentences, layers: [new for _ in sentences])
    assert items.suggested_items(project, [1])[0].sentence == replace(old, tokens=tagged)
    assert me.sentences == [old]


def test_undo_and_redo_walk_through_ones_own_actions(me, colleague, project):
    me.change(1, entities=(ADA,))
    me.change(1, entities=(ADA, OSLO))
    colleague.change(1, entities=(OSLO,))
    states = []
    for step in (undo, undo, redo):
        step(project)
        states += me.entities
    assert states == [(ADA,), (), (ADA,)]
    assert colleague.entities == [(OSLO,)]
    me.change(1, entities=())
    with pytest.raises(HoplensError, match="nothing to redo"):
        redo(project)


def test_undo_never_overwrites_later_work_and_then_moves_on(me, colleague, project):
    add_records(project, "questions", [Question("Wer ging?")], "questions")
    me.change(1, entities=(ADA,))
    me.change(2, supervision=Supervision(("Ada",)))
    colleague.change(2, supervision=Supervision(("Bob",)))
    with pytest.raises(HoplensError, match="changed since"):
        undo(project)
    assert next(project.questions.all()).answers == ("Bob",)
    assert undo(project).sentence_id == 1


def test_a_claims_proofs_last_until_its_evidence_is_edited(me, project):
    cited = (SentenceReference("T", 0), SentenceReference("T", 1))
    claim = Question("Ada ging.", evidence_sentences=cited, is_claim=True, evidence_sets=(cited[:1], cited[1:]))
    add_records(project, "questions", [claim], "claims")
    me.change(2, supervision=Supervision(("refutes",), cited))
    assert next(project.questions.all()) == replace(claim, answers=("refutes",))
    me.change(2, supervision=Supervision(("refutes",), cited[1:]))
    assert next(project.questions.all()).evidence_sets == (cited[1:],)


def test_evidence_must_exist(me, project):
    add_records(project, "questions", [Question("Wer ging?")], "questions")
    [receipt] = me.send(me.edit(2, supervision=Supervision(evidence_sentences=(SentenceReference("Nirgends", 0),))))
    assert "No document" in receipt.reason


def test_one_edit_changes_one_cell_of_a_treebank(me, project, tmp_path):
    lines = "# note\n# text = zum Haus\n1-2\tzum" + "\t_" * 8 + "\n"
    lines += "1\tzu\tzu\tADP\tA\t_\t3\tcase\t3:case\t_\n2\tdem\tder\tDET\tB\tCase=Dat\t3\tdet\t_\t_\n"
    lines += "3\tHaus\tHaus\tNOUN\tC\t_\t0\troot\t_\tX=y\n\n"
    (tmp_path / "in.conllu").write_text(lines)
    project.import_files(tmp_path / "in.conllu")
    [item] = items.items(project, [2])
    patch = Patch(tokens=Splice(2, 3, (replace(item.sentence.tokens[2], pos="PROPN"),)))
    me.send(Edit("tag", item.version, "Tag", "edited", shown=item.sentence, patch=patch))
    project.export(tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text().endswith("\n\n" + lines.replace("NOUN", "PROPN"))
