"""The shipped weights, on a knowledge base and documents that they have never seen."""

import pytest
from msgspec.structs import replace

from hoplens.annotations import Document, Fact, Question, Relation, RunInputs, Sentence, Settings
from hoplens.model import MemoryKnowledge, run

KNOWLEDGE = MemoryKnowledge(
    [
        Fact("Tarn Abbey", "abbot", "Imre Solvay"),
        Fact("Tarn Abbey", "patron saint", "Saint Orla"),
        Fact("Tarn Abbey", "brews", "Greywater Ale"),
        Fact("Lisle Priory", "patron saint", "Saint Wendel"),
        Fact("Lisle Priory", "abbot", "Oswin Hale"),
        Fact("Oswin Hale", "birthplace", "Port Avel"),
        *(
            Fact(house, relation, tail)
            for house, monks, founded in (("Tarn Abbey", 40, 1132), ("Lisle Priory", 12, 1260), ("Wen Cell", 3, 1401))
            for relation, tail in (("diocese", "Marnshire"), ("monks", str(monks)), ("founded", str(founded)))
        ),
    ],
    [
        Document("Avel Bridge", "Avel Bridge is a stone bridge. It was designed by Mara Quill."),
        Document("Mara Quill", "Mara Quill was an engineer. She was born in Lisle."),
    ],
)


def ask(model, text, corrections=None, **settings):
    question, inputs = Question(text), RunInputs(Settings(**settings))
    corrected = lambda texts: {text: s for text, s in (corrections or {}).items() if text in texts}  # noqa: E731
    return list(run(question, inputs, model, KNOWLEDGE, corrected))[-1]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who is the abbot of Tarn Abbey?", "Imre Solvay"),
        ("who is the abbot of the priory whose patron saint is saint wendel", "Oswin Hale"),
        ("Where was the abbot of Lisle Priory born?", "Port Avel"),
        ("Who designed Avel Bridge?", "Mara Quill"),
        ("Who is the abbot of Tarn Abey?", "Imre Solvay"),
        ("How many monasteries are in Marnshire?", "3"),
        ("Which monastery in Marnshire has more than 20 monks?", "Tarn Abbey"),
        ("Who is the abbot of the oldest monastery in Marnshire?", "Imre Solvay"),
        ("Which has fewer monks, Tarn Abbey or Lisle Priory?", "Lisle Priory"),
    ],
)
def test_questions_are_answered(shipped_model, question, answer):
    assert [found.text for found in ask(shipped_model, question).answers] == [answer]


def test_the_same_inputs_give_the_same_trace(shipped_model):
    question = "Where was the engineer who designed Avel Bridge born?"
    assert ask(shipped_model, question) == ask(shipped_model, question)


def test_sources_limit_what_is_used(shipped_model):
    assert not any(item.sentence for item in ask(shipped_model, "Who designed Avel Bridge?", sources="kb").pool)
    assert not any(item.fact for item in ask(shipped_model, "Who is the abbot of Tarn Abbey?", sources="text").pool)


def test_a_corrected_relation_in_a_document_changes_the_path(shipped_model):
    (sentence,) = shipped_model.analyze([Sentence("It was designed by Mara Quill.")])
    corrected = replace(sentence, relations=(), confirmed=("relations",))
    question = "Who designed Avel Bridge?"
    assert ask(shipped_model, question).proposals[0].entity == "Mara Quill"
    assert "Mara Quill" not in [p.entity for p in ask(shipped_model, question, {sentence.text: corrected}).proposals]

    (born,) = shipped_model.analyze([Sentence("Mara Quill was an engineer.")])
    hobby = replace(born, relations=(Relation((0, 2), (4, 5), "hobby"),))
    assert ask(shipped_model, "What is the hobby of Mara Quill?", {born.text: hobby}).proposals[0].entity == "engineer"


def test_a_corrected_relation_in_a_document_changes_the_answer(shipped_model):
    text, question = "Avel Bridge was planned by Mara Quill and Oswin Hale.", "Who is the architect of Avel Bridge?"
    (sentence,) = shipped_model.analyze([Sentence(text)])
    knowledge = MemoryKnowledge(documents=[Document("Avel Bridge", text)])

    def answers(architect):
        corrected = replace(sentence, relations=(Relation((0, 2), architect, "architect"),), confirmed=("relations",))
        corrections = lambda texts: {text: corrected} if text in texts else {}  # noqa: E731
        *_, trace = run(Question(question), RunInputs(), shipped_model, knowledge, corrections)
        return [answer.text for answer in trace.answers]

    assert (answers((5, 7)), answers((8, 10))) == (["Mara Quill"], ["Oswin Hale"])


def test_a_surname_stands_for_the_person_whom_the_document_named(shipped_model):
    text = "Tarn Mill is a mill that was founded by Mara Quill. It was later rebuilt by Quill."
    knowledge = MemoryKnowledge(documents=[Document("Tarn Mill", text)])
    *_, trace = run(Question("Who rebuilt Tarn Mill?"), RunInputs(), shipped_model, knowledge)
    assert [answer.text for answer in trace.answers] == ["Mara Quill"]


def test_a_question_is_analysed(shipped_model):
    (sentence,) = shipped_model.analyze([Sentence("What river is the longest in Portugal?")])
    assert [token.pos for token in sentence.tokens] == ["DET", "NOUN", "AUX", "DET", "ADJ", "ADP", "PROPN", "PUNCT"]
    assert (sentence.tokens[0].features, sentence.tokens[4].features) == (("PronType=Int",), ("Degree=Sup",))
    assert [(sentence.text_of(span.range), span.label) for span in sentence.entities] == [("Portugal", "LOC")]
    phrases = {(sentence.text_of(span.range), span.label) for span in sentence.constituents}
    assert {("What river", "WHNP"), ("in Portugal", "PP")} <= phrases


def test_a_sentences_analysis_does_not_depend_on_its_batch(shipped_model):
    sentences = [Sentence(sentence.text) for sentence in KNOWLEDGE.sentences]
    singly = [shipped_model.analyze([sentence])[0] for sentence in sentences]
    for together, alone in zip(shipped_model.analyze(sentences), singly, strict=True):
        assert [t.head_confidence for t in together.tokens] == pytest.approx(
            [t.head_confidence for t in alone.tokens], abs=0.01
        )
