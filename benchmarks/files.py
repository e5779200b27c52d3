"""Importing and exporting: speed beside Label Studio, growth with size, and whether other programs take the files.

Label Studio is measured in the same run when LABEL_STUDIO names its executable. If not, its recorded figures stand in.
Its times are requests to a running server. Hoplens's are given for a running process, and for a whole command.
"""

import argparse
import gzip
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller
from pathlib import Path
from statistics import median

import conllu
from figures import Figure, in_scratch_folders, report
from processes import SHARED, label_studio, label_studio_driver, timed

from hoplens.annotations import Sentence
from hoplens.annotations.formats import read_sentences, write_whole
from hoplens.annotations.formats.json_records import json_array
from hoplens.annotations.tokens import tokenized
from hoplens.app import Project

SIZE, REPEATS = 10_000, 3
RECORDED = {"Import": 14.0, "Export": 18.0}  # seconds
TIMES_AS_FAST = {"Import": 5, "Export": 10}
LABELLING = (
    """<View><Relations/><Labels name="label" toName="text">{}</Labels><Text name="text" value="$text"/></View>"""
)


def tasks_file(folder: Path, size: int, annotated: bool) -> Path:
    driver = label_studio_driver()
    write_whole(
        path := folder / "tasks.json", json_array(driver.task(*driver.sentence(n), annotated) for n in range(size))
    )
    return path


def new_project(folder: Path, name: str) -> tuple[str, Path]:
    timed("init", folder / name)
    return "-p", folder / name


def speed(folder: Path) -> Iterator[Figure]:
    timed(*(annotated := new_project(folder, "annotated")), "import", tasks_file(folder, SIZE, annotated=True))
    tasks, out = tasks_file(folder, SIZE, annotated=False), folder / "out.json"
    whole = {
        "Import": median(timed(*new_project(folder, str(n)), "import", tasks).seconds for n in range(REPEATS)),
        "Export": median(timed(*annotated, "export", out).seconds for _ in range(REPEATS)),
    }
    running = {
        "Import": median(_import_when_running(new_project(folder, f"running {n}")[1], tasks) for n in range(REPEATS)),
        "Export": median(_export_when_running(annotated[1], out) for _ in range(REPEATS)),
    }
    theirs, how, driver = RECORDED, ", as recorded", label_studio_driver()
    with label_studio(folder) as server:
        if server:
            imported, exported = (
                driver.measure_import(server, SIZE, REPEATS)[1],
                driver.measure_export(server, SIZE, REPEATS),
            )
            theirs, how = {"Import": imported["median_s"], "Export": exported["median_s"]}, ""
    for name, seconds in running.items():
        yield Figure(f"{name} {SIZE:,} labelled sentences, seconds", seconds, None, f"Label Studio {theirs[name]}{how}")
        yield Figure("  times as fast", theirs[name] / seconds, TIMES_AS_FAST[name])
        yield Figure("  seconds for the whole command", whole[name])
        yield Figure("  times as fast", theirs[name] / whole[name])


def _import_when_running(folder: Path, tasks: Path) -> float:
    """In a new process each time, since the tokenizer remembers the words that it has met."""
    with ProcessPoolExecutor(1, initializer=tokenized, initargs=(Sentence("Ready."),)) as process:
        return process.submit(_seconds, folder, methodcaller("import_files", tasks)).result()


def _export_when_running(folder: Path, out: Path) -> float:
    return _seconds(folder, methodcaller("export", out))


def _seconds(folder: Path, work: Callable[[Project], object]) -> float:
    with Project.open(folder) as project:
        started = time.perf_counter()
        work(project)
        return time.perf_counter() - started


def growth(folder: Path) -> Iterator[Figure]:
    seconds: dict[str, float] = {}
    for size in (100_000, 1_000_000):
        project, tasks = new_project(folder, str(size)), tasks_file(folder, size, annotated=False)
        for command, path in (("import", tasks), ("export", folder / "out.jsonl")):
            run = timed(*project, command, path)
            yield Figure(f"{command} {size:,} sentences, seconds", run.seconds)
            yield Figure("  most memory, MB", run.megabytes, 1000, at_most=True)
            if command in seconds:
                yield Figure("  times as long as for a tenth", run.seconds / seconds[command], 12, at_most=True)
            seconds[command] = run.seconds


def treebanks(folder: Path) -> Iterator[Figure]:
    paths, same = (
        sorted(path for name in ("ud-en-ewt", "gum-open") for path in SHARED.glob(f"data/{name}/*.conllu.gz")),
        0,
    )
    for path in paths:
        timed(*(project := new_project(folder, path.name)), "import", path)
        timed(*project, "export", out := folder / "out.conllu")
        same += out.read_bytes() == gzip.decompress(path.read_bytes())
    yield Figure("Files of EWT and GUM that return byte for byte", same, len(paths))


def consumers(folder: Path) -> Iterator[Figure]:
    """Of the model's own analysis, so that nothing is only copied through."""
    texts = [sentence.text for sentence in read_sentences(SHARED / "data/ud-en-ewt/en_ewt-ud-dev.conllu.gz")]
    (folder / "texts.txt").write_text("\n".join(texts), "utf-8")
    project = new_project(folder, "analysed")
    timed(*project, "analyze", folder / "texts.txt", "-o", folder / "analysed.jsonl")
    timed(*project, "import", folder / "analysed.jsonl", "--labels-as", "confirmed")
    for name, *options in (("out.conllu",), ("out.json",), ("out.spacy", "--split", "80,20")):
        timed(*project, "export", folder / name, *options)
    trees = [sentence.to_tree() for sentence in conllu.parse((folder / "out.conllu").read_text("utf-8"))]
    yield Figure("Trees that the conllu package reads", len(trees), len(texts))

    spacy, config = [sys.executable, "-m", "spacy"], folder / "spacy.cfg"
    subprocess.run(
        [*spacy, "init", "config", config, "-p", "morphologizer,parser,ner"], check=True, capture_output=True
    )
    paths = [f"--paths.{part}={folder / f'out-{part}.spacy'}" for part in ("train", "dev")]
    check = subprocess.run([*spacy, "debug", "data", config, *paths], capture_output=True, text=True)
    errors = [line for line in check.stdout.splitlines() if "✘" in line]
    yield Figure("`spacy debug data` passes", not check.returncode, 1, "; ".join(errors))

    tasks = json.loads((folder / "out.json").read_bytes())
    spans = [one for task in tasks for made in task.get("annotations", ()) for one in made["result"]]
    with label_studio(folder) as server:
        if server:
            names = {name for one in spans for name in one.get("value", {}).get("labels", ())}
            number = server.project("export", LABELLING.format("".join(f'<Label value="{name}"/>' for name in names)))
            server.api(f"/api/projects/{number}/import", tasks)
            back = json.loads(server.request(f"/api/projects/{number}/export?exportType=JSON"))
            held = sum(len(made["result"]) for task in back for made in task["annotations"])
            yield Figure("Spans and relations that Label Studio holds", held, len(spans))


def main() -> None:
    parts = {part.__name__: part for part in (speed, growth, treebanks, consumers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    report("files", in_scratch_folders(parts[name] for name in parser.parse_args().parts))


if __name__ == "__main__":
    main()
