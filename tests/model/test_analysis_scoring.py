"""The measures that the model card reports, and the calibration fitted with them."""

import numpy as np
import pytest
from msgspec.structs import replace

from hoplens.annotations import Relation, Span, sentence_from_words
from hoplens.model import analysis_scoring as scoring
from hoplens.model.confidence import calibrated
from hoplens.model.config import ModelConfig
from hoplens.model.training.calibration import platt_scaling
from hoplens.model.training.data.bracketed_trees import bracketed_trees


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "tree.mrg").write_text("( (S (NP-SBJ-1 (-NONE- *)) (VP (VB Go) (PRT (RP on)) (-LRB- -LRB-)) (. !)))")
    (sentence,) = bracketed_trees(tmp_path / "tree.mrg")
    return sentence


def test_a_penn_tree_loses_its_traces_and_escapes(tree):
    assert tree.words == ["Go", "on", "(", "!"]
    assert tree.constituents == (Span(0, 4, "S"), Span(0, 3, "VP"), Span(1, 2, "PRT"))


def test_brackets_are_counted_without_punctuation_and_each_gold_one_once(tree):
    found = replace(tree, constituents=(Span(0, 4, "VP"), Span(0, 3, "VP"), Span(1, 2, "ADVP")))
    assert scoring.judge(scoring.brackets, [(tree, found)]).f1 == pytest.approx(200 * 2 / 6)


def test_a_triple_counts_once_however_many_sentences_state_it():
    ends = (Span(0, 1, "LOC", "0"), Span(2, 3, "LOC", "1"))
    stated = replace(
        sentence_from_words(["Avel", "in", "Marn"]), entities=ends, relations=(Relation((0, 1), (2, 3), "country"),)
    )
    guesses = [Relation((0, 1), (2, 3), label, 0.8) for label in ("country", "capital", "have")]
    suggested = [replace(stated, relations=tuple(guesses)), replace(stated, relations=())]
    assert scoring.judge_relations(lambda *_: suggested, [[stated, stated]]) == ([(0.8, True), (0.8, False)], 1)


def test_calibration_brings_overconfidence_down_to_the_share_that_is_right():
    chance = np.random.default_rng(0)
    true = chance.uniform(0.3, 0.99, 20_000)
    right, boastful = chance.random(len(true)) < true, true**3 / (true**3 + (1 - true) ** 3)
    config = ModelConfig(calibration={"pos": platt_scaling(boastful, right)})
    before, after = (
        scoring.Judged(list(zip(confidences, right, strict=True)), 0).calibration_error
        for confidences in (boastful, calibrated(boastful, "pos", config))
    )
    assert before > 8
    assert after < 1.5
