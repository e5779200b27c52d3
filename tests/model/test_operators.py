"""Operators as steps of a run, with a matcher that is told which steps to take."""

import numpy as np
import pytest
from msgspec.structs import replace

from hoplens.annotations import Fact, Hop, Override, Question, RunInputs, Span, sentence_from_words
from hoplens.annotations.labels import COMPARATIVE, NEGATION, QUESTION_WORD, SUPERLATIVE
from hoplens.model import MemoryKnowledge, run
from hoplens.model.answering.matcher import ScoredHop

TOWNS = {
    "Avel": ("12,000", "1850-06-01", "Imre", ["Tarn"]),
    "Brill": ("900", "1790", "Sol", ["Tarn", "Wen"]),
    "Corve": ("1.5 million", "3 May 1901", "Orla", []),
}
FACTS = [
    Fact(town, relation, tail)
    for town, (people, founded, mayor, rivers) in TOWNS.items()
    for relation, tails in {
        "county": ["Marn"], "type": ["town"], "people": [people], "founded": [founded], "mayor": [mayor],
        "river": rivers,
    }.items()
    for tail in tails
] + [Fact("Dree", "river", "Yare")]  # fmt: skip
FEATURES = {"which": QUESTION_WORD, "best": SUPERLATIVE, "better": COMPARATIVE, "not": NEGATION, "no": NEGATION}
IN_COUNTY = Hop("county", inverse=True)


def step(operator, relation=""):
    return Hop(relation, operator=operator)


@pytest.fixture
def ask(tiny_model, monkeypatch):
    def ask(text, *plan, facts=FACTS, overrides=()):
        class ToldMatcher:
            def __init__(self, model, question, mention):
                self.spread = np.ones(len(question.tokens)) / len(question.tokens)

            def score(self, memory, hops):
                path = memory or ()
                scored = [(*path, hop) for hop in hops]
                return [
                    ScoredHop(0.9 if longer == plan[: len(longer)] else 1e-5, self.spread, longer) for longer in scored
                ], 1.0 if path == plan else 0.05 * bool(path)

        monkeypatch.setattr("hoplens.model.answering.paths.Matcher", ToldMatcher)
        plain = sentence_from_words(words := text.split())
        tokens = tuple(
            replace(token, pos="NOUN", features=(FEATURES[word],) if word in FEATURES else (), head=-1 + (index > 0))
            for index, (token, word) in enumerate(zip(plain.tokens, words, strict=True))
        )
        names = tuple(Span(index, index + 1, "LOC") for index, word in enumerate(words) if word[0].isupper())
        question = replace(plain, tokens=tokens, entities=names, confirmed=("entities", "relations", "constituents"))
        corrections = lambda texts: {text: question} if text in texts else {}  # noqa: E731
        inputs = RunInputs(overrides=tuple(overrides))
        return list(run(Question(text), inputs, tiny_model, MemoryKnowledge(facts), corrections))[-1]

    return ask


@pytest.mark.parametrize(
    ("text", "steps", "answers"),
    [
        ("best", [step("largest", "people")], ["Corve"]),
        ("best", [step("earliest", "founded")], ["Brill"]),
        ("best", [step("fewest", "river")], ["Corve"]),
        ("best mayor", [step("smallest", "people"), Hop("mayor")], ["Sol"]),
        ("over 12,000", [step("above", "people")], ["Corve"]),
        ("no better than 12 thousand", [step("at most", "people")], ["Avel", "Brill"]),
        ("between 1 and 2 million", [step("between", "people")], ["Corve"]),
        ("after 1850", [step("after", "founded")], ["Corve"]),
        ("better than one river", [step("above", "river")], ["Brill"]),
        ("better than Avel", [step("below", "people")], ["Brill"]),
        ("on Wen", [step("with", "river")], ["Brill"]),
        ("not on Wen", [step("without", "river")], ["Avel", "Corve"]),
        ("with no river", [step("without", "river")], ["Corve"]),
        ("except Avel or Corve", [step("except"), step("except")], ["Brill"]),
        ("on Tarn best", [step("with", "river"), step("largest", "people")], ["Avel"]),
        ("how many", [step("count")], ["3"]),
        ("how many over 5 million", [step("above", "people"), step("count")], ["0"]),
    ],
)
def test_operators_are_visible_steps_that_combine(ask, text, steps, answers):
    trace = ask(f"which towns Marn {text}", IN_COUNTY, *steps)
    assert [answer.text for answer in trace.answers] == answers
    taken = [replace(node.hop, operand="") for one in trace.steps for node in one.nodes if node.hop]
    assert set(steps) <= set(taken)


def test_entities_joined_by_or_are_compared(ask):
    trace = ask("which is better , Avel or Brill", step("largest", "people"))
    assert [answer.text for answer in trace.answers] == ["Avel"]
    assert trace.steps[1].nodes[0].values == (("Avel", "12,000"), ("Brill", "900"))


def test_a_question_that_only_excludes_starts_from_its_class(ask):
    trace = ask("which towns are not on Tarn", Hop("type", inverse=True), step("without", "river"))
    assert [answer.text for answer in trace.answers] == ["Corve"]
    assert "only what to exclude" in ask("which things are not on Tarn").no_answer


def test_the_evidence_alone_gives_the_answer_again(ask):
    plan = ("which towns Marn best mayor", IN_COUNTY, step("smallest", "people"), Hop("mayor"))
    cited = [evidence.fact for evidence in ask(*plan).evidence]
    assert cited[:3] == [Fact("Brill", "county", "Marn"), Fact("Brill", "people", "900"), Fact("Brill", "mayor", "Sol")]
    assert len(cited) == 7
    assert [answer.text for answer in ask(*plan, facts=cited).answers] == ["Sol"]


def test_when_none_passes_the_run_names_the_step(ask):
    trace = ask("which towns Marn on Yare", IN_COUNTY, step("with", "river"))
    assert (trace.answers, trace.no_answer) == ((), "Of the 3 found, none passes the step “with: river: Yare”.")


def test_a_condition_that_is_not_met_gives_no_answer_and_not_the_whole_list(ask):
    plan = ("which towns Marn best", IN_COUNTY, step("largest", "people"))
    largest = ask(*plan).steps[2].nodes[0].id
    assert not ask(*plan, overrides=[Override("ban", largest)]).answers


def test_part_of_a_hub_is_never_counted(ask):
    hub = [Fact(f"town {number}", "county", "Marn") for number in range(5001)]
    trace = ask("which towns Marn how many", IN_COUNTY, facts=hub)
    assert not trace.answers
    assert "5,000" in trace.no_answer


@pytest.mark.parametrize(
    ("wording", "offered"),
    [
        ("under 1000", {"below"}),
        ("at least 1000", {"at least"}),
        ("better than 1000", {"above", "below", "at least", "at most", "equal"}),
    ],
)
def test_a_plain_wording_settles_a_bounds_direction(ask, wording, offered):
    trace = ask(
        f"which in Marn hold {wording}", IN_COUNTY, facts=[f for f in FACTS if f.relation in ("county", "people")]
    )
    steps = [candidate.path[-1] for step in trace.steps for candidate in step.candidates]
    assert {hop.operator for hop in steps if hop.relation == "people" and hop.operator} == offered
