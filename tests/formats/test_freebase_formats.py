"""The files of the paper's experiment, in miniature."""

import json

import pytest

from hoplens.annotations import ALIAS, LABEL, Document, Fact, HoplensError
from hoplens.annotations.formats import read_documents, read_facts, read_questions

NS = "http://rdf.freebase.com/ns/"
AVEL, IMRE, MAYOR = (f"<{NS}{name}>" for name in ("m.01", "m.02", "place.town.mayor"))
TRIPLES = f"""# a comment
{AVEL}\t{MAYOR}\t{IMRE}\t.
{AVEL} <{NS}type.object.name> "Port \\"Avel\\""@en .
{AVEL} <{NS}type.object.name> "Porto Avelo"@it .
{AVEL} <{NS}place.town.code> "007"^^<http://www.w3.org/2001/XMLSchema#integer> .
"""
NSM = {
    "id": "n1", "question": "who is the mayor of avel", "entities": [0], "answers": [{"kb_id": "m.02", "text": "Imre"}],
    "subgraph": {"tuples": [[0, 0, 1]], "entities": [0, 1]},
}  # fmt: skip


@pytest.fixture
def file(tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return tmp_path / name

    return file


@pytest.mark.parametrize("text", [TRIPLES, "\ufeff" + TRIPLES.replace("\n", "\r\n\r\n")])
def test_triples_keep_their_identifiers_names_and_values(file, text):
    assert list(read_facts(file("dump.txt", text))) == [
        Fact(AVEL, MAYOR, IMRE),
        Fact(AVEL, LABEL, 'Port "Avel"'),
        Fact(AVEL, ALIAS, "Porto Avelo"),
        Fact(AVEL, f"<{NS}place.town.code>", "007"),
    ]


def test_a_broken_triple_is_named_by_its_line(file):
    with pytest.raises(HoplensError, match="line 6"):
        list(read_facts(file("dump.nt", f"{TRIPLES}{AVEL} {MAYOR} oops .\n")))


def test_blank_nodes_of_two_files_stay_apart(file):
    first, second = (next(iter(read_facts(file(f"{n}.nt", f'_:b {MAYOR} "{n}" .\n')))) for n in (1, 2))
    assert first.head != second.head


def test_complex_web_questions_and_their_snippets(file):
    record = {
        "ID": "w1", "question": "Who leads Avel?", "compositionality_type": "composition", "sparql": "SELECT",
        "answers": [{"answer": "Imre", "answer_id": "m.02", "aliases": []}],
    }  # fmt: skip
    (question,) = read_questions(file("dev.json", [record]))
    assert (question.id, question.kind) == ("w1", "composition")
    assert (question.answers, question.answer_ids) == (("Imre",), (IMRE,))
    snippets = {"question_ID": "w1", "question": "Who?", "web_snippets": [{"title": "Avel", "snippet": "A\ntown."}]}
    assert list(read_documents(file("snippets.json", [snippets]))) == [Document("Avel", "A town.")]


def test_a_subgraphs_numbers_are_lines_of_the_lists_beside_it(file):
    questions = file("test_simple.json", NSM)
    with pytest.raises(HoplensError, match=r"entities\.txt"):
        list(read_questions(questions))
    file("entities.txt", "m.01\nm.02\n")
    file("relations.txt", "place.town.mayor\n")
    (question,) = read_questions(questions)
    assert (question.topic_entities, question.answer_ids) == ((AVEL,), (IMRE,))
    assert question.facts == (Fact(AVEL, MAYOR, IMRE),)
    with pytest.raises(HoplensError, match="7 is not a line"):
        list(read_questions(file("test_simple.json", NSM | {"entities": [7]})))
