"""The manual's commands and programs run, on files of the names that it uses, and its links lead somewhere.

Serving, `adapt` and training from public data take long and have tests of their own, so only their options are checked.
"""

import gzip
import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from oxigraph_server import oxigraph_server

from hoplens.annotations import Span, sentence_from_words
from hoplens.annotations.formats import read_facts, write_records
from hoplens.app import Project
from hoplens.app.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FACTS = "Marn\tcapital\tPort Avel\nPort Avel\tmayor\tAda Stone\nDawn\twritten by\tAda Stone\nDawn\tdirected by\tImre\n"
DOCUMENTS = "\n".join(
    json.dumps({"title": name, "text": f"{name} is a novel."}) for name in ("Salt Road", "Dusk", "Ebb")
)
QUESTIONS = '{"question": "What is the capital of Marn?", "answers": ["Port Avel"]}'
FILES = {
    "facts.tsv": FACTS, "documents.jsonl": DOCUMENTS, "web_snippets_dev.json.gz": DOCUMENTS, "avel.txt": "A port.",
    "avel.md": "# Avel\nA port.", "notes/salt.md": "Ada Stone wrote Salt Road.", "DATA/empty": "",
    "questions.jsonl": QUESTIONS, "ComplexWebQuestions_dev.json": QUESTIONS,
}  # fmt: skip


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith(("hoplens", "torchrun"))]


def filled_project(name):
    shutil.rmtree(name, ignore_errors=True)
    with Project.create(name) as project:
        project.import_files(["facts.tsv", "documents.jsonl"])
        sentences = (sentence_from_words(["Ada", "saw", "ship", str(number)]) for number in range(18))
        project.labels.add(
            (replace(s, entities=(Span(0, 1, "PER"),), confirmed=("entities",)) for s in sentences), "own"
        )


@pytest.fixture
def files(tmp_path, monkeypatch, tiny_weights):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOPLENS_DEMO", str(tmp_path / "demo"))
    monkeypatch.setattr("hoplens.app.server.serve", lambda *_: None)
    monkeypatch.setattr("hoplens.app.adapting.adapt", lambda *_: 0)
    monkeypatch.setattr("hoplens.model.training.train", lambda _, output, *a, **k: shutil.copy(tiny_weights, output))
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    write_records("freebase.nt.gz", read_facts("facts.tsv"), "facts")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run(page, files, request, monkeypatch, capsys):
    Path("towns.csv").write_text("".join(blocks(page, "csv")))
    with oxigraph_server(Path("freebase.nt.gz")) as endpoint:
        for line in commands(page):
            program, *arguments = (
                request.getfixturevalue("new_postgres_url")() if word.startswith("postgresql:")
                else str(request.getfixturevalue("spacy_pipeline")) if word == "en_core_web_sm"
                else endpoint if word.endswith("/sparql") else word
                for word in shlex.split(line, comments=True)
            )  # fmt: skip
            folder = arguments[arguments.index("-p") + 1] if "-p" in arguments else None
            if folder and (not Path(folder).exists() or "move-database" in arguments):
                filled_project(folder)
            if arguments[:1] == ["init"]:
                shutil.rmtree(arguments[1], ignore_errors=True)
            if program == "torchrun":
                *launcher, _ = request.getfixturevalue("two_processes")
                assert arguments[:4] == ["--nproc-per-node", "2", "--no-python", "hoplens"]
                subprocess.run([*launcher, Path(sys.executable).with_name("hoplens"), *arguments[4:]], check=True)
                continue
            monkeypatch.setattr(sys, "argv", [program, *arguments])
            monkeypatch.setattr(sys, "stdin", io.StringIO("a long enough phrase\n"))
            with pytest.raises(SystemExit) as exit:
                main()
            printed = capsys.readouterr()
            assert not exit.value.code, (line, printed.err)
            if "ask" in arguments and "# " in line:
                assert printed.out.startswith(line.partition("# ")[2])


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_programs_run(page, files, capsys):
    filled_project("mine")
    for program in blocks(page, "python"):
        with Project.open("mine") as project:
            exec(program, {"project": project})
        assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE) if heading else ()
        assert not heading or heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles], heading
