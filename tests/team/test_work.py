"""Handing out, blindness and gold, on both databases."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from hoplens.annotations import HoplensError, Question, RunInputs, Sentence, Settings, Trace
from hoplens.annotations.evaluation import Outcome, Plan
from hoplens.annotations.formats import read_sentences
from hoplens.app.debugging import exports, home, keeping, runs
from hoplens.app.editing import actions, browsing, items, label_sets
from hoplens.app.editing.saving import current_version
from hoplens.app.team import accounts, reviewing
from hoplens.db.sentence_search import SentenceFilter


def gold_labels(project):
    return {n: sentence.entities[0].label for n, sentence, is_gold in project.gold.sentences() if is_gold}


def test_a_sentence_goes_to_as_many_as_the_overlap(members):
    ada, bo, cy = members
    assert (ada.take(2), bo.take(3), cy.take(3)) == ([1, 2], [1, 2, 3], [3, 4, 5])
    assert ada.take(3) == [1, 2, 4]  # her own again, after a reload


def test_simultaneous_requests_never_pass_the_overlap(members, admin):
    with ThreadPoolExecutor(4) as threads:
        handed = Counter(n for ids in threads.map(lambda one: one.take(6), [*members, admin]) for n in ids)
    assert handed == dict.fromkeys(range(1, 7), 2)


def test_a_skip_frees_a_sentence_and_an_accepted_one_stays_taken(members):
    ada, bo, cy = members
    ada.take(2), bo.take(2)
    ada.label(1, "LOC"), ada.label(2, "LOC", "skipped")
    assert (cy.take(1), ada.take(1)) == ([2], [3])


def test_a_lease_expires_unless_its_holder_goes_on_working(members, monkeypatch):
    ada, bo, cy = members
    ada.take(2), bo.take(1)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 20 * 60)
    ada.label(2, "LOC", "edited")
    assert cy.take(1) == [2]
    monkeypatch.setattr(time, "time", lambda: now + 40 * 60)
    assert cy.take(1) == [1]
    assert bo.take(1) == [3]
    assert bo.label(1, "LOC") == "saved"  # late work is still kept


def test_an_annotator_sees_nobody_elses_labels(members, admin):
    ada, bo, _ = members
    ada.label(1, "LOC")
    assert items.items(bo.project, [1])[0].sentence.entities == ()
    assert bo.label(1, "ORG", base=current_version(ada.project, 1).id) == "refused"
    for whose in ("ada", "gold"):
        with pytest.raises(HoplensError, match="only an admin"):
            browsing.listing(bo.project, SentenceFilter(annotator=whose), 0)
        with pytest.raises(HoplensError, match="only an admin"):
            items.items_after(bo.project, SentenceFilter(annotator=whose), None, 5)
    assert browsing.listing(admin.project, SentenceFilter(annotator="ada"), 0).total == 1


def test_nor_their_runs_and_evaluations(project, members):
    ada, bo, _ = (member.project for member in members)
    trace = Trace(2, Question("Wer?"), RunInputs(annotator="ada"), Sentence("Wer?"))
    run, store = project.runs.add(trace), project.evaluations.store
    store.add_outcome(
        store.add(Plan("set", Settings(), "", 1, 0), "ada"), Outcome("Wer?", None, (), (), {}, "answered"), trace
    )
    for call in (
        runs.stored_run,
        runs.evaluated_run,
        runs.changed_since,
        keeping.keep,
        lambda *given: exports.exported_run(*given, "json"),
    ):
        with pytest.raises(HoplensError, match="only an admin"):
            call(bo, run)
    assert (home.home(bo).recent, store.plans(bo.seen_annotator)) == ([], {})
    assert (runs.stored_run(ada, run).trace, len(store.plans(ada.seen_annotator))) == (trace, 1)


def test_identical_labels_are_gold_for_as_long_as_they_are_identical(project, members):
    ada, bo, _ = members
    ada.label(1, "LOC")
    assert gold_labels(project) == {}
    bo.label(1, "LOC")
    assert gold_labels(project) == {1: "LOC"}
    assert project.gold.corrections_for(["Avel hat 0 Tore"])["Avel hat 0 Tore"].entities[0].label == "LOC"
    bo.label(1, "ORG")
    assert (gold_labels(project), reviewing.open_disputes(project).ids) == ({}, [1])


def test_adjudication_makes_the_gold_version_and_can_be_undone(project, members, admin):
    ada, bo, _ = members
    ada.label(1, "LOC"), bo.label(1, "ORG")
    gold, shown = admin.project.as_annotator("gold"), reviewing.dispute(project, 1)
    assert [(o.text, o.annotators) for o in shown.differences[0].options] == [("LOC", ["ada"]), ("ORG", ["bo"])]
    reviewing.adjudicate(gold, 1, shown.versions, [1])
    assert (gold_labels(project), reviewing.open_disputes(project).total) == ({1: "ORG"}, 0)
    assert items.items(ada.project, [1])[0].sentence.entities[0].label == "LOC"
    actions.undo(gold)
    assert gold_labels(project) == {}
    bo.label(1, "PER")
    with pytest.raises(HoplensError, match="changed this sentence"):
        reviewing.adjudicate(gold, 1, shown.versions, [1])


def test_a_renamed_label_is_renamed_in_gold_too(project, members, admin):
    ada, bo, _ = members
    ada.label(1, "LOC"), bo.label(1, "ORG"), ada.label(2, "LOC"), bo.label(2, "LOC")
    reviewing.adjudicate(project, 1, reviewing.dispute(project, 1).versions, [0])
    label_sets.change_label(admin.project, "entities", "LOC", {"name": "Ort"})
    assert gold_labels(project) == {1: "Ort", 2: "Ort"}


def test_export_says_whose_labels_it_holds(project, members, tmp_path):
    ada, bo, _ = members
    ada.label(1, "LOC"), bo.label(1, "LOC"), ada.label(2, "PER")

    def exported(labels):
        written = project.export(tmp_path / "out.jsonl", labels=labels)
        return written.labels, written.unsettled, [e.label for s in read_sentences(written.path) for e in s.entities]

    assert (exported(None), exported("ada")) == (("gold", 1, ["LOC"]), ("ada", 0, ["LOC", "PER"]))
    with pytest.raises(HoplensError, match="Nobody called “adda”"):
        exported("adda")


def test_accounts_keep_an_admin_and_distinct_names(project):
    with pytest.raises(HoplensError, match="first account"):
        accounts.add_account(project, "ada", "annotator", None)
    assert accounts.add_account(project, " Ada ", "admin", "pässword 123") == "ada"
    accounts.add_account(project, "bo", "viewer", None)
    refused = {
        "already": lambda: accounts.add_account(project, "ADA", "viewer", None),
        "settled labels": lambda: accounts.add_account(project, "Gold", "viewer", None),
        "10 to": lambda: accounts.set_password(project, "ada", "short"),
        "last admin": lambda: accounts.set_role(project, "ada", "viewer"),
        "last admin.": lambda: accounts.remove_account(project, "ada"),
    }
    for message, change in refused.items():
        with pytest.raises(HoplensError, match=message):
            change()
    assert project.accounts.password_hash("ada").startswith("$argon2id$")
    tries = [("ada", "pa\u0308ssword 123"), ("ada", "password 123"), ("bo", ""), (None, "")]
    assert [accounts.password_fits(project, *one) for one in tries] == [True, False, False, False]


def test_a_session_ends_with_a_new_password_or_in_time(project, admin, monkeypatch):
    first = project.accounts.open_session("chief")
    assert project.accounts.signed_in_with(first).role == "admin"
    accounts.set_password(project, "chief", "another password")
    second = project.accounts.open_session("chief")
    assert project.accounts.signed_in_with(first) is None
    monkeypatch.setattr(time, "time", lambda: 2**33)
    assert project.accounts.signed_in_with(second) is None
