from hoplens.annotations import (
    Answer,
    DocumentSentence,
    Evidence,
    Question,
    RunInputs,
    Sentence,
    SentenceReference,
    Trace,
)
from hoplens.annotations.trace import TRACE_FORMAT, Node, Pick, Step
from hoplens.model.scoring import score_answers


def answered(question, *answers, cited=()):
    pool = tuple(Evidence(sentence=DocumentSentence(0, position, "Avel", "")) for position in cited)
    picks = tuple(Pick(index, (), ()) for index in range(len(pool)))
    said = tuple(Answer(text, 1.0) for text in answers)
    steps = (Step((), (Node("all", answers),), (), 0),)
    return question, Trace(
        TRACE_FORMAT, question, RunInputs(), Sentence(""), steps=steps, pool=pool, picks=picks, answers=said
    )


def test_entities_are_scored_as_sets_and_by_kind():
    both, unanswered = Question("?", answers=("Avel", "Tarn"), kind="many"), Question("?", answers=("Avel",))
    scores = score_answers([answered(both, "avel", "Lisle"), answered(unanswered), answered(Question("no gold"), "x")])
    assert scores == {
        "p_at_1": 50.0,
        "p_at_1 many": 100.0,
        "answer_set_f1": 25.0,
        "answer_recall": 25.0,
        "subgraph_entities": 1.0,
    }


def test_reading_is_scored_by_words_and_sentences():
    question = Question("?", answers=("the Port Avel",), evidence_sentences=(SentenceReference("Avel", 0),))
    scores = score_answers([answered(question, "Avel.", cited=(0, 1))])
    assert scores == {"answer_em": 0, "answer_f1": 66.7, "support_em": 0, "support_f1": 66.7, "joint_f1": 50.0}


def test_any_spelling_of_an_answer_counts():
    question = Question("?", answers=("Port Avel", "Avel"), evidence_sentences=(SentenceReference("Avel", 0),))
    assert score_answers([answered(question, "Avel")])["answer_f1"] == 100


def test_a_claims_evidence_must_hold_one_whole_proof():
    first, second, third = (SentenceReference("Avel", position) for position in range(3))
    proofs = ((first, second), (third,))
    claim = Question("", None, ("refutes",), (first, second, third), is_claim=True, evidence_sets=proofs)
    assert score_answers([answered(claim, "refutes", cited=(0,))]) == {"label_accuracy": 100, "evidence_f1": 0}
    assert score_answers([answered(claim, "supports", cited=(2, 5))]) == {"label_accuracy": 0, "evidence_f1": 66.7}
