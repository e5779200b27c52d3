"""FEVER, MuSiQue, and the corners of HotpotQA's contexts."""

import json

import pytest
from msgspec.structs import replace

from hoplens.annotations import HoplensError, Question
from hoplens.annotations import SentenceReference as Cited
from hoplens.annotations.formats import Source, choose_reader, read_questions, write_records
from hoplens.annotations.formats.fever import plain_sentence
from hoplens.app import Project

PAGE = "Avel_-LRB-town-RRB-"
CLAIM = {
    "id": 7,
    "label": "REFUTES",
    "claim": "Avel is a port.",
    "evidence": [[[1, 2, PAGE, 2], [1, 2, "Orm", 0]], [[3, 4, "Orm", 0], [3, 4, PAGE, 2]], [[5, 6, PAGE, 2]]],
    "evidence_sentences": [[PAGE, 2, "It lies inland ."]],
}
MUSIQUE = {
    "id": "3hop1__1_2_3",
    "question": "Who founded the town where Imre was born?",
    "paragraphs": [
        {"idx": 0, "title": "Avel", "paragraph_text": "Avel is small. Ada Stone left it", "is_supporting": False},
        {"idx": 1, "title": "Imre", "paragraph_text": "Imre travels. He was born in Avel.", "is_supporting": True},
        {"idx": 2, "title": "Avel", "paragraph_text": "It is old. Ada Stone founded it.", "is_supporting": True},
        {"idx": 3, "title": "Orm", "paragraph_text": "The Orm is a river. It is long.", "is_supporting": True},
    ],
    "question_decomposition": [
        {"id": 1, "question": "Where was Imre born?", "answer": "Avel", "paragraph_support_idx": 1},
        {"id": 2, "question": "What does it water?", "answer": "a valley", "paragraph_support_idx": 3},
        {"id": 3, "question": "Who founded #1?", "answer": "Ada Stone", "paragraph_support_idx": 2},
    ],
    "answer": "Ada Stone",
    "answer_aliases": ["Stone", "Ada Stone"],
    "answerable": True,
}


@pytest.fixture
def file(tmp_path):
    def file(*records):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / "in.jsonl"

    return file


def recognised(path):
    source = Source(path)
    return list(choose_reader(source).read(source)), source.losses


def test_musique_joins_the_paragraphs_of_a_title_and_cites_sentences(file):
    (question,), _ = recognised(file(MUSIQUE))
    assert (question.id, question.kind, question.answers) == ("3hop1__1_2_3", "3hop", ("Ada Stone", "Stone"))
    assert [document.title for document in question.context] == ["Avel", "Imre", "Orm"]
    assert question.context[0].sentences[1:] == ["Ada Stone left it", "It is old.", "Ada Stone founded it."]
    assert question.evidence_sentences == (Cited("Imre", 1), Cited("Avel", 3), Cited("Orm", 0))


def test_musique_without_answers(file):
    withheld = {"id": "x", "question": "Who?", "paragraphs": [{"idx": 0, "title": "T", "paragraph_text": ""}]}
    for question in read_questions(file(MUSIQUE | {"answerable": False}, withheld)):
        assert (question.answers, question.evidence_sentences, bool(question.context)) == ((), (), True)


def test_claims_have_a_verdict_and_each_proof_once_but_no_context(file):
    unproved = {"id": 8, "label": "NOT ENOUGH INFO", "claim": "Avel is old.", "evidence": [[[1, None, None, None]]]}
    both = (Cited(PAGE, 2), Cited("Orm", 0))
    claims, _ = recognised(file({"id": 9, "claim": "Avel is big."}, CLAIM, unproved))
    assert [replace(claim, extras="") for claim in claims] == [
        Question("Avel is big.", "9", is_claim=True),
        Question("Avel is a port.", "7", ("refutes",), both, is_claim=True, evidence_sets=(both, both[:1])),
        Question("Avel is old.", "8", ("not enough info",), is_claim=True),
    ]


def test_a_question_may_use_fevers_names_for_other_things(file):
    questions, losses = recognised(file({"question": "Who?", "label": 3, "evidence": "a text"}))
    assert (questions, losses.total()) == ([Question("Who?")], 2)


def test_claims_survive_the_database_and_an_export(file, tmp_path):
    claims = [*read_questions(file(CLAIM)), Question("Avel is a port.", is_claim=True), Question("Avel is a port.")]
    write_records(tmp_path / "own.jsonl", claims, "questions")
    with Project.create(tmp_path / "project") as project:
        project.import_files(tmp_path / "own.jsonl")
        project.export(tmp_path / "out.jsonl", "questions")
        assert list(project.questions.all()) == list(read_questions(tmp_path / "out.jsonl")) == claims


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("Avel -LRB- `` the Old '' -RRB- is small , too .", 'Avel ("the Old") is small, too.'),
        ("Imre 's song `` Do n't Go ! '' -LSB- 2 -RSB- ?", "Imre's song \"Don't Go!\" [2]?"),
        ("The ` Ants ' won the Hills ' cup -COLON- $ 5 , or 3 % .", "The 'Ants' won the Hills' cup: $5, or 3%."),
        ("A .38 , .NET and the '71 team .", "A .38, .NET and the '71 team."),
        ('Plain "text" (as typed) stays.', 'Plain "text" (as typed) stays.'),
    ],
)
def test_sentences_are_tidied(given, plain):
    assert plain_sentence(given) == plain


def test_rows_in_any_order_keep_their_titles_and_numbers(file):
    rows = [(PAGE, 2, "It lies inland ."), ("Orm", 0, "A river ."), (PAGE, 0, "A town ."), ("Orm", 0, "A river .")]
    documents, _ = recognised(file(*({"page": page, "line": line, "text": text} for page, line, text in rows)))
    assert [(d.title, d.sentences) for d in documents] == [
        (PAGE, ["A town.", "", "It lies inland."]),
        ("Orm", ["A river."]),
    ]


def test_the_dump_loses_its_links_and_empty_pages(file):
    lines = "0\tA town .\ttown\tTown\n1\t\nend of a link\tLink\n3\tIt lies inland .\n4"
    (document,), losses = recognised(file({"id": "", "text": "", "lines": ""}, {"id": PAGE, "lines": lines}))
    assert (document.title, document.sentences) == (PAGE, ["A town.", "", "", "It lies inland.", ""])
    assert losses == {"empty pages": 1, "lines without a number of their own": 1}


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([CLAIM | {"label": "TRUE"}], "line 1: the label is 'TRUE', and must be one of SUPPORTS"),
        ([CLAIM | {"evidence": ["Orm"]}], "line 1: `evidence` must be a list of proofs"),
        ([{"page": "A", "line": 10**12, "text": "x"}], "line 1: .*line number 1000000000000"),
        ([{"page": "A", "line": -1, "text": "x"}], "line 1: .*line number -1"),
        ([{"page": "A", "line": 0, "text": text} for text in "xy"], "line 2: line 0 of 'A' was given before"),
        ([{"id": "A", "text": "x", "lines": "99999999\tx"}], "line 1: .*line number 99999999"),
    ],
)
def test_bad_records_get_a_message(file, records, message):
    with pytest.raises(HoplensError, match=message):
        recognised(file(*records))


def test_contexts_may_have_empty_paragraphs_and_repeat_titles(file, tmp_path):
    context = [["Orm", []], ["Avel", ["", " "]], ["Avel", ["It is small."]], ["Avel", ["It is small."]]]
    (question,) = read_questions(file({"_id": "h", "question": "Who?", "context": context}))
    assert [document.sentences for document in question.context] == [[], ["", ""], ["It is small."], ["It is small."]]
    write_records(tmp_path / "out.jsonl", [question], "questions")
    assert list(read_questions(tmp_path / "out.jsonl")) == [question]
