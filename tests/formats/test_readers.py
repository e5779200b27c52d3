import gzip
import json

import pytest

from hoplens.annotations import Document, Fact, HoplensError, Question, Sentence, SentenceReference
from hoplens.annotations.formats import Source, choose_reader, open_records, read_facts, read_questions, read_sentences
from hoplens.annotations.formats.source import MAX_LINE

FACTS = [Fact("Namibia", "code", "NA"), Fact("Bond", "number", "007"), Fact("Åsa, Jr.", "wrote", "1e5")]
TSV = "Namibia\tcode\tNA\nBond\tnumber\t007\nÅsa, Jr.\twrote\t1e5\n"
HOTPOT = {
    "_id": "h1",
    "question": "Where was Ada born?",
    "answer": "London",
    "type": "bridge",
    "supporting_facts": [["Ada", 2]],
    "context": [["Ada", ["Ada wrote.", "", " She was born in London.", "She died."]]],
    "evidences": [["Ada", "place of birth", "London"]],
}


@pytest.fixture
def file(tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.tsv", TSV),
        ("any-name.txt", TSV),
        ("packed.tsv.gz", gzip.compress(TSV.encode())),
        ("windows.tsv", "\ufeff" + TSV.replace("\n", "\r\n")),
        ("gaps.tsv", "\n" + TSV.replace("\n", "\t\t\n\t\t\n")),
        ("header.tsv", "Head\tRelation\tTail\n" + TSV),
        ("title.tsv", "My facts\t\t\n\nSubject\tPredicate\tObject\n" + TSV),
        ("order.tsv", "relation\thead\ttail\ncode\tNamibia\tNA\nnumber\tBond\t007\nwrote\tÅsa, Jr.\t1e5"),
        ("quoted.tsv", TSV.replace("Åsa, Jr.", '"Åsa, Jr."')),
        ("commas.csv", TSV.replace("Åsa, Jr.", '"Åsa, Jr."').replace("\t", ",")),
        ("semicolons.csv", "sep=;\n" + TSV.replace("\t", ";")),
        ("kb.txt", TSV.replace("\t", "|")),
        ("spreadsheet-kb.txt", TSV.replace("\t", "|").replace("\n", "|\n").replace("Bond", '"Bond"') + "|||"),
    ],
)
def test_facts_as_people_save_them(file, name, content):
    assert list(read_facts(file(name, content))) == FACTS


def test_quotes_that_belong_to_a_name_stay(file):
    rows = '"Weird Al" Yankovic\tplays\t12" vinyl\n"""Heroes"""\tby\tBowie\n"Open\tis\tfine\n'
    assert [fact.head for fact in read_facts(file("f.tsv", rows))] == ['"Weird Al" Yankovic', '"Heroes"', '"Open']


@pytest.mark.parametrize("row", ["a\tb", "a\t\tc", "a\tb\tc\td"])
def test_a_row_that_is_no_fact_names_its_line(file, row):
    with pytest.raises(HoplensError, match=r"f\.tsv, line 4: .* is not a fact"):
        list(read_facts(file("f.tsv", TSV + row)))


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_refused_until_named(file, encoding, line):
    path = file("f.tsv", (TSV if encoding != "utf-16-le" else TSV.replace("Å", "A")).encode(encoding))
    with pytest.raises(HoplensError, match=f"line {line}: this is not utf-8 text.*--encoding"):
        list(read_facts(path))
    assert list(read_facts(path, encoding=encoding))[:2] == FACTS[:2]


def test_metaqa_questions_lose_their_brackets(file):
    path = file("2hop.txt", "who directed [[REC] 2]\tJaume|Paco\n\n[Up] is about what\thouses\n")
    assert list(read_questions(path)) == [
        Question("who directed [REC] 2", "2hop-1", ("Jaume", "Paco"), topic_entities=("[REC] 2",)),
        Question("Up is about what", "2hop-2", ("houses",), topic_entities=("Up",)),
    ]


@pytest.mark.parametrize("content", [json.dumps(HOTPOT), json.dumps([HOTPOT]), json.dumps([HOTPOT], indent=2)])
def test_hotpotqa_keeps_its_sentence_numbers(file, content):
    (question,) = read_questions(file("dev.json", content))
    assert question.context[0].sentences == ["Ada wrote.", "", "She was born in London.", "She died."]
    assert (question.id, question.answers, question.kind) == ("h1", ("London",), "bridge")
    assert question.evidence_sentences == (SentenceReference("Ada", 2),)
    assert question.evidence_facts == (Fact("Ada", "place of birth", "London"),)


def test_numbers_in_questions_keep_their_spelling(file):
    line = '{"id": 7, "question": "q", "answers": [1.10, 1999], "topic_entity": "T",'
    line += ' "context": [{"title": "T", "text": "x"}]}'
    expected = Question("q", "7", ("1.10", "1999"), context=(Document("T", "x"),), topic_entities=("T",))
    assert list(read_questions(file("q.jsonl", line))) == [expected]


def test_plain_text_is_never_altered(file):
    assert list(read_sentences(file("s.txt", " New  York\u2028x \r\n\r\nNA"))) == [
        Sentence(" New  York\u2028x "),
        Sentence("NA"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.jsonl", '{"title": "T", "text": "x"}', "documents"),
        ("a.jsonl", '{"text": "x"}', "sentences"),
        ("a.jsonl", '{"question": "x"}', "questions"),
        ("a.txt", "One, two, three.\nFour.", "sentences"),
        ("a.txt", "# text = a\n1\ta" + "\t_" * 8, "sentences"),
        ("a.txt", "who is [A]\tb|c|d", "questions"),
    ],
)
def test_the_kind_is_recognised(file, name, content, kind):
    assert choose_reader(Source(file(name, content))).kind == kind


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"title": "T", "text": "x", "question": "q"}', "several formats.*--as documents.*--as questions"),
        ("a.jsonl", '{"name": "x"}', "not recognised.*--as facts"),
        ("a.txt", "Oslo;in;Norway\nLima;in;Peru", "starts with 'Oslo;in;Norway' is not recognised"),
        ("a.txt", "a|b|c\nd|e", "line 2: 'd.e' is not a fact"),
        ("a.jsonl", "\n", "is empty"),
        ("a.jsonl", '{"question": "a"}\n\n{"question": ', "line 3: .*truncated"),
        ("a.jsonl", '{"question": "a"}\n{"id": "b"}', "line 2: .*`question`.*A record looks like"),
        ("a.json", '[{"question": "a"}, {"question": "b", "answers": [{}]}]', "record 2: an answer must be"),
        ("a.jsonl", '{"text": "ab", "tokens": [{"start": 0, "end": 3}]}', "line 1: .*token 0"),
        ("a.jsonl", '{"text": "ab", "entities": [{"start": 0, "end": 1, "label": "X"}]}', "span 0 to 1"),
        ("a.jsonl", '{"title": "T", "text": "ab", "bounds": [[0, 9]]}', "`bounds` must be"),
        ("deep.jsonl", '{"question": "a", "x": ' + "[" * 100_000, "nested too deeply"),
        ("deep.jsonl", '{"question": "a"}\n{"x": ' + "[" * 600 + "]" * 600 + "}", "line 2: .*nested too deeply"),
        ("cut.tsv.gz", gzip.compress(TSV.encode())[:-9], "not a whole gzip file"),
        ("long.txt.gz", gzip.compress(b"a" * (MAX_LINE + 1), 1), "line 1: a line may have at most"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_get_a_message(file, name, content, message):
    source = Source(file(name, content))
    with pytest.raises(HoplensError, match=message):
        list(choose_reader(source).read(source))


def test_unknown_fields_are_kept(file):
    (document,) = open_records(file("d.jsonl", '{"title": "T", "text": "x", "url": "u"}\n')).records
    assert document.extras == '{"url":"u"}'
