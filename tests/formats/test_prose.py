"""Markdown and plain text as documents, one by one and in folders."""

import gzip

import pytest

from hoplens.annotations import Document, HoplensError
from hoplens.annotations.formats import Source, choose_reader, read_documents
from hoplens.annotations.tokens import split_into_sentences
from hoplens.app import Project

MARKDOWN = """\
<!-- a draft -->
# The *town* of Avel

Avel lies on the [Orm](https://example.org/orm), and was
founded in
1802. It has **two** mills &amp; a `weir`. ![A map](map.png)
## Trades
- [x] Milling
- Weaving, in
  winter
  1. Wool

| Year | People |
|---|---|
| 1900 | 412 |

> Small<br>but old

<div><p>A fair</p><script>hidden()</script>in May</div>

```sh
open gate
close gate
```
"""
TEXT = """\
Mills

    The mill_race is 2 * 3 * 4 feet, <about> as
wide as a cart &amp; horse. It has:
• a wheel
• a gate

Year\tSacks
1900\t412
| 1901 | 380 |
"""


@pytest.fixture
def file(tmp_path):
    def file(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "project") as project:
        yield project


def read(path):
    (document,) = read_documents(path)
    return document.title, split_into_sentences(document).sentences


@pytest.mark.parametrize("content", [MARKDOWN, "\ufeff" + MARKDOWN.replace("\n", "\r\n")], ids=["unix", "windows"])
def test_markdown_loses_its_markup_and_its_layout_ends_sentences(file, content):
    assert read(file("a.md", content)) == (
        "The town of Avel",
        [
            "Avel lies on the Orm, and was founded in 1802.", "It has two mills & a weir.", "Trades", "Milling",
            "Weaving, in winter", "Wool", "Year; People", "1900; 412", "Small but old", "A fair", "in May",
            "open gate", "close gate",
        ],
    )  # fmt: skip


def test_plain_text_keeps_its_characters(file):
    assert read(file("Old mills.TXT.gz", gzip.compress(TEXT.encode()))) == (
        "Old mills",
        [
            "Mills", "The mill_race is 2 * 3 * 4 feet, <about> as wide as a cart &amp; horse.", "It has:", "a wheel",
            "a gate", "Year Sacks", "1900 412", "| 1901 | 380 |",
        ],
    )  # fmt: skip


@pytest.mark.parametrize(
    ("content", "title", "sentences"),
    [
        ("Avel\n====\nOld.", "Avel", ["Old."]),
        ("#\xa0Avel\n-\xa0Old", "Avel", ["Old"]),
        ("Old.\n\n# Later", "notes.v2", ["Old.", "Later"]),
        ('---\ntitle: "Avel: a town"\ntags: [a]\n---\n# Past\nOld.', "Avel: a town", ["Past", "Old."]),
        ("---\ntitle: 007\n---\n# 007\nOld.", "007", ["Old."]),
        ("---\ndate: 2020-01-01\n---\n# Avel\nOld.", "Avel", ["Old."]),
        ("---\ntitle: a: b\n---\nOld.", "notes.v2", ["title: a: b", "Old."]),
        ("---\nOld.\n\n---\nSmall.", "notes.v2", ["Old.", "Small."]),
    ],
)
def test_titles(file, content, title, sentences):
    assert read(file("notes.v2.md", content)) == (title, sentences)


def test_markdown_is_always_a_document_and_text_only_on_request(file):
    assert choose_reader(Source(file("a.md", "a|b|c\nd\te\tf"))).kind == "documents"
    text = Source(file("a.txt", "Avel is old."))
    assert choose_reader(text).kind == choose_reader(text, format="text").kind == "sentences"
    assert choose_reader(text, "documents").kind == "documents"


def test_a_blank_line_ends_a_sentence_in_any_document():
    document = Document("T", "\n\nMills\r\n \r\nIt has\ntwo. Both work\n\n\n")
    assert split_into_sentences(document).sentences == ["Mills", "It has\ntwo.", "Both work"]


def test_an_opening_mark_goes_with_its_sentence():
    sentences = ["It is old.", '"Orm" is a song.', "(It is long.)", 'He said "Go."', "She went."]
    assert split_into_sentences(Document("T", " ".join(sentences))).sentences == sentences


def test_a_folder_is_read_in_order_and_once(file, project, tmp_path):
    for name in ("z.txt", "m/b.md", "a.md", ".hidden.md", ".git/c.txt", "m/photo.png"):
        file(f"notes/{name}", f"This is {name}")
    file("notes/empty.md", "\n")
    (tmp_path / "notes/m/up").symlink_to(tmp_path / "notes")
    (done,) = project.import_files(tmp_path / "notes")
    assert [document.title for document in project.knowledge.documents()] == ["a", "b", "z"]
    assert done.losses == {"files other than .txt and .md": 1, "files without text": 1, "links to folders": 1}
    assert [(again.read, again.added) for again in project.import_files(tmp_path / "notes")] == [(3, 0)]
    assert len(list(read_documents(tmp_path / "notes"))) == 3


def test_one_bad_file_undoes_its_folder(file, project, tmp_path):
    file("notes/a.md", "Fine.")
    file("notes/b.txt", "Café".encode("cp1252"))
    with pytest.raises(HoplensError, match=r"b\.txt, line 1: this is not utf-8"):
        project.import_files(tmp_path / "notes")
    assert project.knowledge.counts().documents == 0
    assert project.import_files(tmp_path / "notes", encoding="cp1252")[0].added == 2


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        (".a.md", {}, r"holds no \.txt or \.md files"),
        ("a.md", {"kind": "facts"}, "is a folder, which is read as documents"),
        ("a.md", {"format": "jsonl"}, "Leave out --format"),
    ],
)
def test_a_folder_that_cannot_be_read_so_gets_a_message(file, project, name, options, message):
    with pytest.raises(HoplensError, match=message):
        project.import_files(file(f"notes/{name}", "Fine.").parent, **options)
