"""Training on a project's labels. The tiny model learns them by heart; the shipped one is for what it must not lose."""

import time

import pytest
from msgspec.structs import replace

from hoplens.annotations import Fact, HoplensError, Question, Relation, Sentence, Span, sentence_from_words
from hoplens.annotations.training import Training
from hoplens.annotations.work import Work
from hoplens.app import Project
from hoplens.app.editing.actions import act, successor
from hoplens.app.editing.items import items_after
from hoplens.app.editing.saving import current_version
from hoplens.app.learning import jobs, mistakes, versions
from hoplens.app.learning.examples import split_examples
from hoplens.db.sentence_search import SentenceFilter

TO_DO = SentenceFilter(statuses=("new",))


def about_a_river(number, label="water way"):
    sentence = sentence_from_words(["the", "river", "is", "by", "the", "capital", str(number)])
    return replace(sentence, entities=(Span(1, 2, label),), confirmed=("entities",))


def accept(project, sentence_id, sentence):
    work = Work(sentence, "accepted", edited=True)
    act(project, "Accept", [successor(current_version(project, sentence_id), work, project.annotator)])


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def project(tmp_path, tiny_weights, tiny_model, monkeypatch):
    monkeypatch.setattr("hoplens.model.training.corrections.labels.HEAD_RATE", 1e-2)
    with Project.create(tmp_path, weights=tiny_weights) as project:
        project.labels.add(map(about_a_river, range(30)), "rivers")
        yield project


def labels_at_the_river(project):
    [suggested] = project.analyze([about_a_river(99)])
    return [span.label for span in suggested.entities if span.range == (1, 2)]


@pytest.mark.parametrize("full", [False, True])
def test_a_new_label_is_learnt_and_the_other_layers_stay_as_they_were(project, full):
    layers = ("pos", "dependencies", "constituents")
    before = list(project.analyze(["the river is by the capital"], layers))
    number, training = project.train(full)
    assert (project.model_version, training.new_labels) == (number, ("water way",))
    assert training.scores[0].after > training.scores[0].before
    assert training.taught["entities"] + training.scores[0].items == 30
    assert labels_at_the_river(project) == ["water way"]
    assert list(project.analyze(["the river is by the capital"], layers)) == before
    project.use_version(0)
    assert labels_at_the_river(project) != ["water way"]


def test_every_layer_takes_new_labels(tmp_path, tiny_weights, project):
    def whole(number):
        plain = about_a_river(number)
        tokens = tuple(
            replace(t, pos="w", head=1 if n != 1 else -1, dependency="on" if n != 1 else "root")
            for n, t in enumerate(plain.tokens)
        )
        phrases, relations = (Span(0, 7, "whole thing"),), (Relation((1, 2), (5, 6), "near"),)
        entities, layers = (
            (*plain.entities, Span(5, 6, "town")),
            ("entities", "pos", "dependencies", "constituents", "relations"),
        )
        return replace(
            plain, tokens=tokens, entities=entities, constituents=phrases, relations=relations, confirmed=layers
        )

    with Project.create(tmp_path / "whole", weights=tiny_weights) as own:
        own.labels.add(map(whole, range(30)), "rivers")
        _, training = own.train()
    assert [score.after > 90 for score in training.scores] == [True] * 5


def test_a_worse_version_is_kept_but_not_switched_on(project):
    first, _ = project.train()
    taught = {sentence.text for sentence in split_examples(project)[0].sentences}
    for number in range(30):
        if about_a_river(number).text in taught:
            accept(project, number + 1, about_a_river(number, "wrong"))
    second, training = project.train()
    assert (project.model_version, len(training.worse)) == (first, 1)
    project.use_version(second)
    assert labels_at_the_river(project) == ["wrong"]
    with pytest.raises(HoplensError, match="in use"):
        versions.remove_version(project, second)
    versions.remove_version(project, first)
    assert (list(project.trainings.all()), project.version_files.of(first)) == ([second], [])


def test_what_nobody_has_confirmed_teaches_nothing(tmp_path, tiny_weights):
    with Project.create(tmp_path, weights=tiny_weights) as project:
        project.labels.add([replace(about_a_river(number), confirmed=()) for number in range(9)], "rivers")
        project.questions.add([Question("Who?", answers=("Ada",))])
        with pytest.raises(HoplensError, match="nothing to learn from"):
            project.train()
        assert (project.trainings.get(1).state, project.model_version) == ("failed", 0)


def test_it_starts_by_itself_in_another_process_that_outlives_the_project(project):
    project.settings.change(train_every=2)
    accept(project, 1, about_a_river(0))
    jobs.start_if_due(project)
    assert project.trainings.all() == {}
    accept(project, 2, about_a_river(1))
    jobs.start_if_due(project)
    with pytest.raises(HoplensError, match="still running"):
        project.train()
    project.close()
    with Project.open(project.folder) as again:
        wait_until(lambda: not jobs.under_way(again))
        jobs.start_if_due(again)
        [training] = again.trainings.all().values()
        assert (training.state, len(training.losses["labels"])) == ("done", 40)


def test_a_cancelled_training_leaves_nothing(project):
    def cancel_at_the_end(activity):
        if activity == "Scoring the new version.":
            jobs.cancel(project, 1)

    jobs.run_here(project, "quick", cancel_at_the_end)
    assert (project.trainings.get(1).state, project.model_version, project.version_files.of(1)) == ("cancelled", 0, [])
    with pytest.raises(HoplensError, match="left no version"):
        project.use_version(1)


def test_a_training_whose_process_died_does_not_bar_the_next(project):
    project.version_files.folder.mkdir()
    project.trainings.add(Training("quick", "me", time.time(), state="running"))
    assert (jobs.under_way(project), project.trainings.get(1).state) == (None, "failed")


def test_a_check_finds_the_odd_label_and_one_call_fixes_it(project):
    accept(project, 5, about_a_river(4, "LOC"))
    jobs.run_here(project, "check", lambda _: None)
    first = mistakes.likely_mistakes(project)[0]
    assert (first.suspect.sentence_id, first.given, first.proposed) == (5, "LOC", "water way")
    mistakes.dismiss_mistake(project, first.suspect)
    assert first not in mistakes.likely_mistakes(project)
    mistakes.fix_mistake(project, first.suspect)
    assert current_version(project, 5).work.sentence == about_a_river(4)
    with pytest.raises(HoplensError, match="changed since"):
        mistakes.fix_mistake(project, first.suspect)
    assert (project.model_version, project.version_files.of(1)) == (0, [])


def test_answers_teach_the_matcher_a_wording(tmp_path, shipped_model):
    people = ["Ada Marn", "Bo Kest", "Cy Vale", "Di Orr", "Ed Lune", "Flo Parr", "Gus Tarn", "Hal Wick"]
    with Project.create(tmp_path) as project:
        for relation in ("mentor", "landlord", "dentist"):
            project.knowledge.add_facts(
                Fact(name, relation, f"{relation[0].upper()}{n} Ross") for n, name in enumerate(people)
            )
        asked = [Question(f"Who is the guide of {name}?", answers=(f"D{n} Ross",)) for n, name in enumerate(people)]
        for question in asked[:6]:
            project.questions.keep_as_regression_case(question)
        before = project.evaluate(asked[6:])["p_at_1"]
        _, training = project.train()
        assert (before, project.evaluate(asked[6:])["p_at_1"], training.taught) == (0, 100, {"answers": 6})


@pytest.mark.parametrize("order", ["uncertainty", "disagreement"])
def test_an_order_offers_each_sentence_once(project, order):
    offered = []
    while batch := [item.id for item in items_after(project, TO_DO, offered[-1] if offered else None, 8, order)]:
        offered += batch
        for number in batch:
            accept(project, number, about_a_river(number - 1))
    assert sorted(offered) == list(range(1, 31))


def test_the_orders_put_the_right_sentences_first(tmp_path, shipped_model):
    plain, odd = "The dog sleeps.", "Buffalo fish bound fast like flies round Reading last."
    with Project.create(tmp_path) as project:
        project.knowledge.add_facts([Fact("Marn", "capital", "Avel"), Fact("Marn", "currency", "Crown")])
        right, wrong = (
            Question("What is the capital of Marn?", answers=("Avel",)),
            Question("What is the currency of Marn?", answers=("Mark",)),
        )
        project.questions.add([right, wrong])
        disputed = replace(
            sentence_from_words(["It", "rains", "."]),
            entities=(Span(0, 1, "PER"), Span(1, 2, "LOC")),
            confirmed=("entities",),
        )
        project.labels.add([*map(Sentence, (plain, right.text, odd, wrong.text)), disputed], "file")
        firsts = [
            items_after(project, TO_DO, None, 1, order)[0].sentence.text
            for order in ("file", "uncertainty", "disagreement", "answers")
        ]
    assert firsts == [plain, odd, disputed.text, wrong.text]
