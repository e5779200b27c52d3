"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import os
import sqlite3
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from ..annotations import HoplensError, Question, Settings, Sources
from ..annotations.formats import Kind, read_questions
from ..annotations.inputs import Reader
from ..annotations.sentence import LAYERS
from .project_file import is_project
from .startup import keep_torch_out_of_spacy
from .terminal import score_lines, show, show_json, table_lines, tell, tell_losses, trace_lines

if TYPE_CHECKING:
    from .exporting import Written
    from .project import Project

cli = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Port = Annotated[int | None, typer.Option(min=1, max=65535, metavar="N", help="By default, a free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Format = Annotated[str | None, typer.Option(metavar="F", help="Only needed where the file does not tell.")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="Of the input, such as cp1252 or utf-16.")]
Encoder = Annotated[str | None, typer.Option(metavar="NAME", help="A Hugging Face encoder, or a folder with one.")]
ReaderOption = Annotated[Reader, typer.Option(help="Read text with the pretrained reader, or with the model's own.")]
SourcesOption = Annotated[Sources, typer.Option(help="Answer from facts, from documents or from both.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@cli.callback(invoke_without_command=True)
def hoplens(
    context: typer.Context,
    project: Annotated[Path | None, typer.Option("--project", "-p", metavar="DIR", help="The project folder.")] = None,
) -> None:
    """Multi-hop question answering that shows every step, and lets you correct the labels behind it.

    With no command, opens the app. With no project named or in the current folder, uses the demo.
    """
    context.obj = project
    if context.invoked_subcommand is None:
        serve(context)


@cli.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    language: Annotated[str, typer.Option(metavar="CODE", help="Picks the tokenizer.")] = "en",
    encoder: Encoder = None,
    weights: Annotated[Path | None, typer.Option(help="Weights to use in place of the shipped ones.")] = None,
    spacy: Annotated[
        str | None, typer.Option(metavar="NAME", help="A spaCy pipeline to take suggestions from.")
    ] = None,
) -> None:
    """Make a project."""
    from .project import Project

    with Project.create(folder, language, encoder, weights, spacy):
        show(f"Made the project {folder}.")


@cli.command()
def serve(
    context: typer.Context,
    port: Port = None,
    no_browser: NoBrowser = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let visitors ask and fork, and change nothing.")
    ] = False,
) -> None:
    """Open the app."""
    project = _project_with_model(context, read_only)
    from . import server

    server.serve(project, port, not no_browser)


@cli.command("import")
def import_files(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, or folders of .txt and .md documents.")
    ],
    kind: Annotated[Kind | None, typer.Option("--as", help="Only needed where the file does not tell.")] = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    demo: Annotated[bool, typer.Option("--demo", help="Add them to the demo project.")] = False,
) -> None:
    """Add facts, documents, questions or sentences: all of the files, or nothing."""
    if demo and _named_folder(context):
        raise HoplensError("--demo names the project already. Leave out -p, and run this outside a project's folder.")
    if not (demo or _named_folder(context)):
        raise HoplensError("There is no project here. Make one with: hoplens init DIR, and name it with -p DIR.")
    for file in _project(context).import_files(files, kind, format, encoding):
        known = f", {file.read - file.added:,} already there" if file.added < file.read else ""
        show(f"{file.path}: {file.added:,} {file.kind} added{known}.")
        tell_losses(f"Not kept from {file.path}", file.losses)


@cli.command()
def export(
    context: typer.Context,
    path: Path,
    kind: Annotated[Kind, typer.Option("--as", help="What to export.")] = "sentences",
    format: Format = None,
) -> None:
    """Write sentences with their corrections, or facts, documents or questions."""
    _report(_project(context).export(path, kind, format))


@cli.command()
def ask(
    context: typer.Context,
    question: str,
    as_json: AsJson = False,
    sources: SourcesOption = "both",
    reader: ReaderOption = "hub",
    is_claim: Annotated[bool, typer.Option("--claim", help="Check a statement, and answer with a verdict.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Print each step's candidates, and each pick's.")] = False,
    expected: Annotated[
        str | None, typer.Option("--why-not", metavar="ANSWER", help="Say what lost this answer.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the run: .json, .graphml or .html.")
    ] = None,
) -> None:
    """Answer a question, with its evidence and the steps taken."""
    from .debugging.exports import format_of
    from .explaining import diagnosis_lines, explanation_lines
    from .predicting import prediction

    if export:
        format_of(export)  # refuses a wrong one before the work

    if question.encode(errors="replace").decode() != question:
        raise HoplensError("The question holds bytes that are not text. Set the terminal's encoding to UTF-8.")
    project = _project_with_model(context)
    trace = project.ask(Question(question, is_claim=is_claim), Settings(sources, reader=reader))
    diagnosis = None if expected is None else project.why_not(trace, expected)
    if export:
        project.export_run(trace, export)
    if as_json:
        show_json(
            prediction(trace) | ({"trace": trace} if explain else {}) | ({"why_not": diagnosis} if diagnosis else {})
        )
        return
    lines = [*trace_lines(trace), *(["", *explanation_lines(trace)] if explain else [])]
    for line in lines + (["", *diagnosis_lines(expected, diagnosis)] if expected and diagnosis else []):
        show(line)


@cli.command()
def predict(
    context: typer.Context,
    questions: Path,
    output: Output,
    sources: SourcesOption = "both",
    reader: ReaderOption = "hub",
    encoding: Encoding = "utf-8",
    format: Annotated[str, typer.Option(metavar="F", help="Of the output: jsonl or hotpotqa.")] = "jsonl",
) -> None:
    """Answer a file of questions, as JSON lines or as HotpotQA's prediction file."""
    done = _project_with_model(context).predict_file(
        questions, output, Settings(sources, reader=reader), encoding, format
    )
    reasons = ' (see "no_answer")' if format == "jsonl" else ""
    unanswered = f", {done.unanswered:,} without an answer{reasons}" if done.unanswered else ""
    tell(f"{output}: {done.questions:,} predictions written{unanswered}.")


@cli.command("eval")
def evaluate(
    context: typer.Context,
    questions: Path,
    as_json: AsJson = False,
    sources: SourcesOption = "both",
    reader: ReaderOption = "hub",
    encoding: Encoding = "utf-8",
    table: Annotated[bool, typer.Option("--table", help="Add the paper's Table 1: KB, text, half KB.")] = False,
    ablations: Annotated[bool, typer.Option("--ablations", help="Add scores with parts left out.")] = False,
    knowledge: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Facts or documents to use in place of a project.")
    ] = None,
) -> None:
    """Score the answers to a file of questions."""
    given, settings = list(read_questions(questions, encoding=encoding)), Settings(sources, reader=reader)
    project = _project_of_files(context, knowledge, encoding) if knowledge else _project_with_model(context)
    scores, tables = project.evaluate(given, settings), {}
    if table:
        tables["sources"] = project.compare_sources(given, settings)
    if ablations:
        tables["ablations"] = project.ablate(given, settings)
        tables["expansions"] = project.compare_expansions(given, settings)
    if as_json:
        show_json(scores | tables)
        return
    for line in score_lines(scores):
        show(line)
    for title, rows in tables.items():
        for line in ("", *table_lines(title.capitalize(), rows)):
            show(line)


@cli.command()
def adapt(
    context: typer.Context,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the model as it was.")] = False,
) -> None:
    """Tune the model to the project's facts, on questions made up from them."""
    project = _project(context)
    if undo:
        show("The model is as it was before." if project.undo_adapt() else "The model has not been adapted.")
    else:
        tell("Tuning. This takes a minute or two.")
        show(f"Adapted to {project.adapt():,} relations. Check it with eval; `adapt --undo` goes back.")


@cli.command()
def analyze(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="INPUT")],
    output: Output,
    format: Format = None,
    encoding: Encoding = "utf-8",
    layers: Annotated[str, typer.Option(metavar="A,B", help="Layers left out keep the input's labels.")] = ",".join(
        LAYERS
    ),
) -> None:
    """Pre-label a file of sentences. Given tokens are kept, and given labels ignored."""
    _report(_project_with_model(context).analyze_file(path, output, format, encoding, _listed(layers)))


@cli.command()
def train(
    data: Annotated[Path, typer.Option(metavar="DIR", exists=True, file_okay=False, help="The training sets.")],
    output: Output,
    recipe: Annotated[str, typer.Option(metavar="NAME", help="fast, paper, or a recipe file.")] = "fast",
    encoder: Encoder = None,
    checkpoints: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to save, and resume from.")] = None,
    start: Annotated[str | None, typer.Option(metavar="WEIGHTS", help='A file to train on from, or "shipped".')] = None,
    only: Annotated[str, typer.Option(metavar="A,B", help="Train these tasks alone.")] = "",
    without: Annotated[str, typer.Option(metavar="A,B", help="Leave these tasks out.")] = "",
) -> None:
    """Train the model's weights."""
    from ..model import training

    training.train(
        data, output, recipe, encoder, checkpoints, start=start, only=_listed(only), without=_listed(without)
    )


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="hoplens")
    except Exception as error:
        if os.environ.get("HOPLENS_DEBUG"):
            raise
        tell(f"Error: {_explained(error)}")
        sys.exit(1)


def _explained(error: Exception) -> str:
    if isinstance(error, HoplensError | OSError):
        return str(error)
    if isinstance(error.__cause__, sqlite3.OperationalError):
        remedy = "Check that its disk has room, and that no long import is running."
        return f"The project's database failed ({error.__cause__}). {remedy}"
    summary = str(error).partition("\n")[0]
    return f"{summary} ({type(error).__name__}). Set HOPLENS_DEBUG=1 to see where it happened."


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def _named_folder(context: typer.Context) -> Path | None:
    return context.obj or (Path() if is_project(Path()) else None)


def _project(context: typer.Context, read_only: bool = False) -> "Project":
    if folder := _named_folder(context):
        from .project import Project

        return context.with_resource(Project.open(folder, read_only))
    from .demo import open_demo

    project = context.with_resource(open_demo(read_only))
    tell(f"Using the demo project, {project.folder}. Name your own with -p DIR.")
    return project


def _project_with_model(context: typer.Context, read_only: bool = False) -> "Project":
    project = _project(context, read_only)
    keep_torch_out_of_spacy()
    return project


def _project_of_files(context: typer.Context, files: list[Path], encoding: str) -> "Project":
    """It lasts as long as the command."""
    if context.obj:
        raise HoplensError("--knowledge stands in for a project. Leave out -p, or import the files into the project.")
    from .project import Project

    keep_torch_out_of_spacy()
    project = context.with_resource(Project.create(context.with_resource(TemporaryDirectory())))
    for file in project.import_files(files, encoding=encoding):
        if file.kind not in ("facts", "documents"):
            raise HoplensError(f"{file.path} holds {file.kind}. --knowledge takes facts and documents.")
    return project


def _report(written: "Written") -> None:
    tell(f"{written.path}: {written.count:,} {written.kind} written.")
    tell_losses(f"Not held by {written.path}", written.losses)
