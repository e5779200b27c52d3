import pytest

from hoplens.annotations import (
    Document,
    Fact,
    HoplensError,
    Question,
    Relation,
    Sentence,
    SentenceReference,
    Span,
    Token,
    formats,
)

DOCUMENT = Document("Oslo", "Hi.\r\n🚀 to  Oslo\u2028", ((0, 3), (5, 5), (5, 15)))
RECORDS = {
    "sentences": [
        Sentence("not tokenised"),
        Sentence(
            "🚀 to\nOslo",
            (Token(0, 1, "SYM", ("A=B",), -1, "root", 0.5, 0.25), Token(2, 4, head=1), Token(5, 9)),
            (Span(2, 3, "LOC", "Oslo", 0.5),),
            (Relation((0, 1), (2, 3), "goes"),),
            (Span(1, 3, "PP"),),
            ("entities",),
            "s1",
            {"conllu": "# kept"},
        ),
    ],
    "facts": [Fact("head", "relation", "tail"), Fact('"Heroes"', "a\tb", '12" vinyl'), Fact('"Al" Y', "is", "007")],
    "documents": [DOCUMENT],
    "questions": [
        Question("bare"),
        Question("q", "1", ("a",), (SentenceReference("Oslo", 2),), (Fact("a", "b", "c"),), (DOCUMENT,), ("a",), "k"),
    ],
}


@pytest.mark.parametrize("packing", ["", ".gz"])
@pytest.mark.parametrize("kind", RECORDS)
def test_what_is_written_reads_back_the_same(tmp_path, kind, packing):
    path = tmp_path / (("out.tsv" if kind == "facts" else "out.jsonl") + packing)
    assert formats.write_records(path, RECORDS[kind], kind) == {}
    assert list(getattr(formats, f"read_{kind}")(path)) == RECORDS[kind]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def failing():
        yield Fact("a", "b", "c")
        raise HoplensError("stop")

    path = tmp_path / "out.tsv"
    path.write_text("old")
    with pytest.raises(HoplensError, match="stop"):
        formats.write_records(path, failing(), "facts")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "message"), [("no/out.tsv", "cannot be written"), ("out.xls", "End the name in .tsv")]
)
def test_a_path_that_will_not_do_gets_a_message(tmp_path, name, message):
    with pytest.raises(HoplensError, match=message):
        formats.write_records(tmp_path / name, [], "facts")
