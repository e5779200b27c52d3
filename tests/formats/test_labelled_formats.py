"""Other tools' formats, and the faults that their users report."""

import gzip
import json

import pytest
from msgspec.structs import replace

from hoplens.annotations import Fact, HoplensError, Relation, Sentence, Span, Token, sentence_from_words
from hoplens.annotations.formats import WRITERS, open_records, read_facts, read_sentences, write_records

SENTENCE_WRITERS = [writer.name for writer in WRITERS if writer.kind == "sentences"]
ON_CHARACTERS = ["brat", "label-studio", "doccano"]


@pytest.fixture
def file(tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


@pytest.fixture
def trip(tmp_path):
    """Gives the file's text, the sentences that it reads as, and the losses."""

    def trip(sentences, format):
        losses = write_records(path := tmp_path / f"out-{format}", sentences, "sentences", format)
        text = (next(path.glob("*.ann")) if path.is_dir() else path).read_bytes().decode(errors="replace")
        return text, list(read_sentences(path, format)), losses

    return trip


def marked(sentence):
    return [(sentence.text_of(span.range), span.label) for span in sentence.entities]


@pytest.mark.parametrize(
    ("format", "offsets"), [("brat", "LOC 5 9"), ("label-studio", '"start":5,"end":9'), ("doccano", '_offset":5,')]
)
def test_offsets_count_code_points(trip, format, offsets):
    sentence = replace(sentence_from_words(["🚀", "to", "Oslo"]), entities=(Span(2, 3, "LOC"),))
    text, (found,), _ = trip([sentence], format)
    assert offsets in text and marked(found) == [("Oslo", "LOC")]


def test_webanno_counts_utf16(file):
    head = "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|value\n\n\n"
    path = file("a.tsv", head + "#Text=🚀 to Oslo\n1-1\t0-2\t🚀\t_\t\n1-2\t3-5\tto\t_\t\n1-3\t6-10\tOslo\tLOC\t\n")
    assert [marked(sentence) for sentence in read_sentences(path)] == [[("Oslo", "LOC")]]


def test_brat_keeps_its_line_ends_ids_and_notes(file, trip, tmp_path):
    file("a.txt", "Hi.\r\nAda left")
    labels = "T7\tPER 5 8\tAda\nA1\tFamous T7\n#1\tAnnotatorNotes T7\tCheck this\n"
    first, second = read_sentences(file("a.ann", labels))
    assert marked(second) == [("Ada", "PER")]
    text, _, _ = trip([first, replace(second, entities=(Span(0, 1, "ORG"),))], "brat")
    assert (text, (tmp_path / "out-brat/a.txt").read_bytes()) == (labels.replace("PER", "ORG"), b"Hi.\r\nAda left")


@pytest.mark.parametrize("format", [*ON_CHARACTERS, "docbin", "jsonl"])
@pytest.mark.parametrize("name", ["New  York", "New\nYork"])
def test_whitespace_inside_a_span_stays(trip, format, name):
    sentence = Sentence(
        f"To {name}", (Token(0, 2), Token(3, 6), Token(len(name) - 1, len(name) + 3)), (Span(1, 3, "L"),)
    )
    _, (found,), _ = trip([sentence], format)
    assert (found.text, marked(found)) == (sentence.text, [(name, "L")])


@pytest.mark.parametrize("format", SENTENCE_WRITERS)
def test_a_layer_is_kept_or_counted(trip, format):
    spans, relation = (Span(0, 1, "PER"), Span(2, 3, "LOC")), Relation((0, 1), (2, 3), "left")
    sentence = replace(sentence_from_words(["Ada", "left", "Oslo"]), entities=spans, relations=(relation,))
    _, (found,), losses = trip([sentence], format)
    assert (len(found.entities) + losses["entities"], len(found.relations) + losses["relations"]) == (2, 1)


@pytest.mark.parametrize("format", ["conll", "bilou", "docbin", "jsonl"])
def test_an_export_has_the_tokens_that_are_on_screen(file, trip, format):
    records = [{"text": "我住在北京", "label": [[3, 5, "LOC"]]}, {"text": 'See "Avel".', "label": [[5, 9, "LOC"]]}]
    given = list(read_sentences(file("a.jsonl", "\n".join(map(json.dumps, records)))))
    assert given[0].words == ["我住在", "北京"]  # the span has split the token
    assert [(one.words, one.entities) for one in trip(given, format)[1]] == [(one.words, one.entities) for one in given]


@pytest.mark.parametrize("tags", ["I-L I-L B-L", "B-L I-L B-L", "B-L L-L U-L", "B-L E-L S-L"])
def test_adjacent_entities_stay_two_in_every_scheme(file, trip, tags):
    text = (
        "".join(f"{word} NNP {tag}\n" for word, tag in zip(("New", "York", "Oslo"), tags.split(), strict=True)) + "\n"
    )
    sentences = list(read_sentences(file("a.txt", text)))
    assert (marked(sentences[0]), trip(sentences, "conll")[0]) == ([("New York", "L"), ("Oslo", "L")], text)


def test_impossible_trees_are_never_written_as_trees(trip):
    tokens = tuple(Token(2 * n, 2 * n + 1, head=(n + 1) % 3, dependency="dep") for n in range(3))
    sentence = Sentence("a b c", tokens, constituents=(Span(0, 2, "NP"), Span(1, 3, "VP")))
    for format, loss in (("conllu", "impossible"), ("docbin", "impossible"), ("ptb", "crossing")):
        _, (found,), losses = trip([sentence], format)
        assert not found.constituents and {token.head for token in found.tokens} == {None}
        assert any(name.startswith(loss) for name in losses)


def test_a_tree_returns_with_its_traces_and_after_an_edit_with_its_function_tags(file, trip):
    text = "( (S (NP-SBJ (NNP Ada))\n   (VP (VBD left) (NP (-NONE- *)))))\n\n"
    (sentence,) = read_sentences(file("a.mrg", text))
    assert trip([sentence], "ptb")[0] == text
    edited, _, losses = trip([replace(sentence, constituents=sentence.constituents[:2])], "ptb")
    assert (edited, losses.total()) == ("(ROOT (S (NP-SBJ (NNP Ada)) (VBD left)))\n\n", 1)


def test_a_label_studio_task_keeps_its_ids_and_other_results_through_an_edit(file, trip):
    span = {"id": "x", "from_name": "ner", "to_name": "t", "type": "labels"}
    span["value"] = {"start": 0, "end": 3, "text": "Ada", "labels": ["PER"]}
    choice = {"id": "c", "type": "choices", "value": {"choices": ["news"]}}
    task = {"id": 4, "data": {"text": "Ada left", "url": "u"}, "annotations": [{"id": 9, "result": [span, choice]}]}
    (sentence,) = read_sentences(file("a.json", json.dumps([task], indent=2)))
    span["value"]["labels"] = ["ORG"]
    assert json.loads(trip([replace(sentence, entities=(Span(0, 1, "ORG"),))], "label-studio")[0]) == [task]


def test_prodigy_confirms_only_what_was_accepted(file):
    task = {"text": "Ada left", "spans": [{"start": 0, "end": 3, "label": "PER"}], "_view_id": "ner_manual"}
    path = file("a.jsonl", "\n".join(json.dumps(task | {"answer": answer}) for answer in ("accept", "reject")))
    assert [(marked(one), one.confirmed) for one in read_sentences(path)] == [
        ([("Ada", "PER")], ("entities",)),
        ([], ()),
    ]


def test_docred_gives_a_relation_to_the_sentence_that_holds_both_ends(file):
    def mention(name, sentence, start, kind):
        return {"name": name, "sent_id": sentence, "pos": [start, start + 1], "type": kind}

    document = {
        "title": "Ada", "sents": [["Ada", "of", "Oslo"], ["Norway", "mourned"]],
        "vertexSet": [[mention("Ada", 0, 0, "PER")], [mention("Oslo", 0, 2, "LOC")], [mention("Norway", 1, 0, "LOC")]],
        "labels": [{"h": 0, "t": 1, "r": "P19"}, {"h": 1, "t": 2, "r": "P17"}],
    }  # fmt: skip
    opened = open_records(file("a.json", json.dumps([document])))
    assert [one.relations for one in opened.records] == [(Relation((0, 1), (2, 3), "place of birth"),), ()]
    assert opened.losses.total() == 1


@pytest.mark.parametrize(
    "text",
    [
        'name,code,note\nNA,007,"a, b"\nnull,1e5,\n',
        "\ufeffTowns;;\r\n;;\r\nNAME;code;note\r\nNA;007;a, b\r\n;;\r\nnull;1e5;\r\n",
    ],
)
def test_a_table_of_entities_reads_alike_however_it_was_saved(file, text):
    expected = [Fact("NA", "code", "007"), Fact("NA", "note", "a, b"), Fact("null", "code", "1e5")]
    assert list(read_facts(file("a.csv", text))) == expected


def test_turtle_gives_names_aliases_numbers_and_dates(file):
    path = file(
        "a.ttl",
        "@prefix : <urn:x:> . @prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
        ':a s:prefLabel "Avel"@en; s:altLabel "Old Port"; :people 1200; '
        ':founded "1701-02-03"^^<http://www.w3.org/2001/XMLSchema#date> .',
    )
    found = [(fact.relation, fact.tail) for fact in read_facts(path)]
    assert found[1:] == [("alias", "Old Port"), ("<urn:x:people>", "1200"), ("<urn:x:founded>", "1701-02-03")]
    assert found[0][1] == "Avel"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", lambda: '{"text": "a", "x": ' + "[" * 200_000 + "]" * 200_000 + "}", "nested too deeply"),
        ("a.ptb", lambda: "(S " * 5000 + "(X a)" + ")" * 5000, "1,000 brackets deep"),
        ("a.txt.gz", lambda: gzip.compress(b"a a\n" * 10_000_000), "250 times its size"),
        ("a.csv", lambda: "text\nCafé\n".encode("cp1252"), "line 2: this is not utf-8"),
        ("a.spacy", lambda: "no DocBin", "not a whole DocBin"),
    ],
)
def test_what_is_past_a_limit_or_unreadable_is_refused_with_its_cause(file, name, content, message):
    with pytest.raises(HoplensError, match=message):
        sum(1 for _ in read_sentences(file(name, content())))
