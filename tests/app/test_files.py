"""Importing and exporting as a whole: all or nothing, with every problem named."""

import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hoplens.annotations import HoplensError, Sentence
from hoplens.annotations.formats import InvalidRecordsError, read_sentences
from hoplens.app import Project

PROGRAM = Path(sys.executable).with_name("hoplens")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Project.create("project") as project:
        yield project


def write_lines(name, records):
    Path(name).write_text("".join(f"{json.dumps(one) if isinstance(one, dict) else one}\n" for one in records))


def stored(project):
    return list(project.labels.sentences("me"))


def test_every_problem_is_named_and_skipping_takes_the_rest(project):
    write_lines("a.jsonl", [{"text": "One"}, '{"text": ', {"text": "Two"}, {"text": 3}])
    write_lines("b.tsv", ["Avel\triver\tOrm", "Avel\triver"])
    with pytest.raises(InvalidRecordsError) as refusal:
        project.import_files(["a.jsonl", "b.tsv"])
    places = [line.partition(":")[0] for line in refusal.value.lines[:-1]]
    assert places == ["a.jsonl, line 2", "a.jsonl, line 4", "b.tsv, line 2"]
    assert (stored(project), project.sources()) == ([], {})
    results = project.import_files(["a.jsonl", "b.tsv"], skip_invalid=True)
    assert [(one.added, one.skipped, len(one.problems)) for one in results] == [(2, 2, 2), (1, 1, 1)]


@pytest.mark.parametrize(
    ("labels_as", "given", "confidence"),
    [
        (None, None, None),
        (None, 0.6, 0.6),
        ("suggestions", None, 0.9),
        ("suggestions", 0.6, 0.6),
        ("confirmed", 0.6, None),
    ],
)
def test_labels_arrive_as_the_user_says_and_only_once(project, labels_as, given, confidence):
    span = {"start": 0, "end": 1, "label": "PER", "confidence": given}
    write_lines("a.jsonl", [{"text": "Ada", "tokens": [{"start": 0, "end": 3}], "entities": [span]}])
    project.import_files("a.jsonl", labels_as=labels_as)
    assert project.import_files("a.jsonl")[0].added == 0
    (sentence,) = stored(project)
    assert (sentence.entities[0].confidence, bool(sentence.confirmed)) == (confidence, labels_as == "confirmed")


def test_both_files_of_a_brat_pair_are_one_import(project):
    Path("a.txt").write_text("Ada left\n")
    Path("a.ann").write_text("T1\tPER 0 3\tAda\n")
    assert [one.added for one in project.import_files(["a.txt", "a.ann"])] == [1]


def test_a_killed_import_leaves_nothing(project):
    write_lines("many.jsonl", ({"text": f"Sentence {number} " * 9} for number in range(200_000)))
    with subprocess.Popen([PROGRAM, "-p", "project", "import", "many.jsonl"]) as process:
        while process.poll() is None and Path("project/hoplens.db-wal").stat().st_size < 3_000_000:
            time.sleep(0.01)
        process.kill()
    assert (process.returncode, stored(project), project.sources()) == (-signal.SIGKILL, [], {})


@pytest.mark.parametrize("command", ["import", "export", "backup"])
def test_a_full_disk_leaves_all_as_it_was(project, command):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    write_lines("many.jsonl", ({"text": f"Sentence {number} " * 9} for number in range(10_000)))
    if command != "import":
        project.import_files("many.jsonl")
    Path(name := "out.zip" if command == "backup" else "many.jsonl").touch()
    before = stored(project), {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    project.close()
    result = subprocess.run([PROGRAM, "-p", "project", command, name], preexec_fn=little_room, capture_output=True)
    assert (result.returncode, result.stderr.count(b"\n"), b"room" in result.stderr) == (1, 1, True), (
        result.stderr.decode()
    )
    assert (stored(project), {path: path.read_bytes() for path in Path().iterdir() if path.name != "project"}) == before


def parts(project, documents, shares):
    project.labels.add((Sentence(f"{n}.{k}", document=str(n)) for n in range(documents) for k in range(3)), "given")
    written = project.export("out.jsonl.gz", split=shares)
    return {path.name: [sentence.document for sentence in read_sentences(path)] for path in written.parts}


def test_a_split_keeps_documents_whole_and_more_data_moves_few(project):
    first, second = parts(project, 200, (80, 10, 10)), parts(project, 210, (80, 10, 10))
    sizes = {name: (len(own), len(set(own))) for name, own in first.items()}
    assert sizes == {"out-train.jsonl.gz": (480, 160), "out-dev.jsonl.gz": (60, 20), "out-test.jsonl.gz": (60, 20)}
    assert sum(len(set(first[name]) - set(second[name])) for name in first) <= 6


def test_no_part_of_a_split_is_empty(project):
    with pytest.raises(HoplensError, match="too few documents"):
        parts(project, 2, (80, 10, 10))
    assert [len(own) for own in parts(project, 3, (98, 1, 1)).values()] == [3, 3, 3]
    with pytest.raises(HoplensError, match="two or three shares"):
        parts(project, 3, (80, 0, 20))
