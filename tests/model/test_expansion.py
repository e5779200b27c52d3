"""Expansion and its trace, with a matcher whose verdicts are written out here."""

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from hoplens.annotations import Document, Fact, Hop, HoplensError, Override, Question, RunInputs, Settings, Trace
from hoplens.model import MemoryKnowledge, run
from hoplens.model.answering.matcher import ScoredHop

FACTS = [
    Fact("Marn", "capital", "Avel"),
    Fact("Marn", "currency", "crown"),
    Fact("Marn", "anthem", "Dawn"),
    Fact("Avel", "mayor", "Imre"),
    Fact("Imre", "currency", "shell"),
]
CAPITAL, MAYOR, CURRENCY = Hop("capital", inverse=True), Hop("mayor"), Hop("currency")
# After each path: the next hops' probabilities, with the token that names each; and the probability of ending.
VERDICTS = {
    (): ({CAPITAL: (0.7, 5), MAYOR: (0.2, 5)}, 0),
    (CAPITAL,): ({CURRENCY: (0.9, 1)}, 0.01),
    (MAYOR,): ({CURRENCY: (0.9, 1)}, 0.01),
    (CAPITAL, CURRENCY): ({}, 1),
    (MAYOR, CURRENCY): ({}, 1),
}


class WrittenMatcher:
    def __init__(self, model, question, mention):
        self.tokens = np.eye(len(question.tokens))

    def score(self, memory, hops):
        path = memory or ()
        onward, ending = VERDICTS.get(path, ({}, 0))
        scored = [onward.get(hop, (1e-5, 0)) for hop in hops]
        return [
            ScoredHop(p, self.tokens[word], (*path, hop)) for hop, (p, word) in zip(hops, scored, strict=True)
        ], ending


@pytest.fixture
def question(parsed):
    return parsed(
        "Which/DET/1/det currency/NOUN/2/nsubj serves/VERB/-1/root lands/NOUN/2/obj "
        "with/ADP/5/case capital/NOUN/3/nmod Avel/PROPN/5/appos",
        entities=[(6, 7)],
        relations=[((5, 6), (6, 7), "is")],
    )


@pytest.fixture
def ask(tiny_model, question, monkeypatch):
    monkeypatch.setattr("hoplens.model.answering.paths.Matcher", WrittenMatcher)

    def ask(analysis=question, facts=FACTS, overrides=(), **settings):
        inputs = RunInputs(Settings(**settings), tuple(overrides))
        corrections = lambda texts: {text: analysis for text in texts if text == analysis.text}  # noqa: E731
        return list(run(Question(analysis.text), inputs, tiny_model, MemoryKnowledge(facts), corrections))[-1]

    return ask


def members(trace):
    return [[member for node in step.nodes for member in node.members] for step in trace.steps]


def test_the_question_fills_the_queues_first(ask):
    entries = ask().entries
    own = [entry for entry in entries if entry.own]
    assert list(entries[: len(own)]) == own
    assert {entry.label: entry.lane for entry in own if entry.queue == "object"} == {
        "Which": "question word", "currency": "noun", "serves": "verb", "lands": "noun", "capital": "noun",
        "Avel": "entity",
    }  # fmt: skip
    relations = [
        (entries[e.ends[0]].label, e.label, entries[e.ends[1]].label) for e in entries if e.queue == "relation"
    ]
    assert relations[:2] == [("capital", "is", "Avel"), ("Marn", "capital", "Avel")]


def test_gain_counts_what_two_relations_would_cover(ask):
    trace = ask()
    best = trace.steps[1].candidates[0]
    assert best.path == (CAPITAL,)
    labels = [trace.entries[index].label for index in best.gain.entries]
    assert sorted(labels) == ["Which", "appos", "capital", "currency", "det", "is"]
    assert (best.gain.objects, best.gain.relations, best.gain.syntax) == (3, 0.5, 0.5)


def test_coverage_is_the_weighted_count_of_the_questions_visited_entries(ask):
    trace, visited = ask(top_n=1, relation_weight=10, syntax_weight=100), set()
    weights = {"object": 1, "relation": 10, "syntax": 100}
    for step in trace.steps:
        visited |= {index for index in step.visited if trace.entries[index].own}
        assert step.coverage == sum(weights[trace.entries[index].queue] for index in visited)
    assert trace.steps[-1].coverage == 214


def test_the_top_n_by_gain_are_chosen_and_rank_breaks_ties(ask):
    assert members(ask()) == [["Avel"], ["Marn", "Imre"], ["crown", "shell"], []]
    narrow = ask(top_n=1)
    assert [candidate.verdict for candidate in narrow.steps[1].candidates] == ["chosen", "outranked"]
    assert members(narrow)[:3] == [["Avel"], ["Marn"], ["Imre"]]  # its two hops gain more than the last of Marn's


def test_a_corrected_tag_changes_the_queues_and_the_gain(ask, question):
    tokens = tuple(replace(token, pos="X") if index == 1 else token for index, token in enumerate(question.tokens))
    before, after = ask(), ask(replace(question, tokens=tokens))
    assert "currency" not in [entry.label for entry in after.entries if entry.own]
    assert after.steps[1].candidates[0].gain != before.steps[1].candidates[0].gain


def test_the_trace_says_why_the_run_stopped(ask):
    assert ask().stop_reason == "low gain"
    assert ask(max_objects=7).stop_reason == "queue full"
    unmet = ask(min_gain=50)
    assert members(unmet) == [["Avel"], []]
    assert not unmet.answers
    assert "Avel" in unmet.no_answer


def test_with_nothing_linked_the_run_says_so(ask):
    trace = ask(facts=[])
    assert (trace.stop_reason, trace.answers) == ("nothing linked", ())
    assert "names an entity" in trace.no_answer


def test_a_fork_bans_or_forces_a_candidate(ask):
    first = ask()
    banned = ask(overrides=[Override("ban", first.steps[1].candidates[0].id)])
    assert [answer.text for answer in banned.answers] == ["shell"]
    anthem = next(candidate for candidate in first.steps[2].candidates if candidate.path[-1] == Hop("anthem"))
    assert "Dawn" not in members(first)[2]
    assert "Dawn" in members(ask(overrides=[Override("force", anthem.id)]))[2]


def test_skipping_follows_the_seed_and_ends(ask):
    traces = [ask(skip_chance=0.5, seed=seed) for seed in range(4)]
    assert len({trace.steps for trace in traces}) > 1
    assert ask(skip_chance=0.5, seed=0) == traces[0]
    with pytest.raises(HoplensError, match="skip_chance"):
        ask(skip_chance=1)


def test_the_chain_holds_the_whole_path_of_the_answer(ask):
    trace = ask()
    proposal = next(proposal for proposal in trace.proposals if proposal.entity == trace.answers[0].entity)
    assert len(proposal.path) == 2
    assert set(proposal.path) <= set(trace.evidence)


def test_a_hub_is_one_decision_and_all_of_it_is_answered(ask):
    trace = ask(facts=[FACTS[0], *(Fact("Marn", "currency", f"coin {number}") for number in range(3000))])
    assert len(trace.answers) == 3000
    assert len(trace.entries) < 20
    assert len(trace.steps[2].nodes) == 1


def test_a_trace_survives_json(ask):
    trace = ask()
    assert msgspec.json.decode(msgspec.json.encode(trace), type=Trace) == trace


def test_a_context_is_the_only_knowledge_and_may_hold_empty_or_long_paragraphs(tiny_model):
    context = (Document("Avel", ""), Document("Avel", "Avel is a town. " + "It has a river and " * 300 + "a port."))
    question = Question("Which town is Avel?", context=context)
    trace = list(run(question, RunInputs(), tiny_model, MemoryKnowledge(FACTS)))[-1]
    assert [(item.sentence.document, item.sentence.position) for item in trace.pool] == [(1, 0), (1, 1)]
    assert trace.answers


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("why " * 10_000, "characters"), ("x, " * 200, "pieces")])
def test_a_question_past_the_limits_is_refused(tiny_model, text, cause):
    with pytest.raises(HoplensError, match=cause):
        next(run(Question(text), RunInputs(), tiny_model, MemoryKnowledge()))
