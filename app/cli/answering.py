"""Commands that run the model."""

from pathlib import Path
from typing import Annotated

import typer

from ...annotations import HoplensError, Question, Settings
from ...annotations.formats import read_questions
from ...annotations.sentence import LAYERS
from ..terminal import score_lines, show, show_json, table_lines, tell, trace_lines
from .common import (
    AsJson,
    Encoding,
    Format,
    Output,
    ReaderOption,
    SourcesOption,
    listed,
    project_of_files,
    project_without_torch,
    shared_out,
)

commands = typer.Typer()


@commands.command()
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
    from ..debugging.exports import format_of
    from ..explaining import diagnosis_lines, explanation_lines
    from ..predicting import prediction

    if export:
        format_of(export)  # refuses a wrong one before the work

    if question.encode(errors="replace").decode() != question:
        raise HoplensError("The question holds bytes that are not text. Set the terminal's encoding to UTF-8.")
    project = project_without_torch(context)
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


@commands.command()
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
    done = shared_out(context, project_without_torch(context)).predict_file(
        questions, output, Settings(sources, reader=reader), encoding, format
    )
    reasons = ' (see "no_answer")' if format == "jsonl" else ""
    unanswered = f", {done.unanswered:,} without an answer{reasons}" if done.unanswered else ""
    tell(f"{output}: {done.questions:,} predictions written{unanswered}.")


@commands.command("eval")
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
    project = project_of_files(context, knowledge, encoding) if knowledge else project_without_torch(context)
    shared_out(context, project)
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


@commands.command()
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
    project = shared_out(context, project_without_torch(context))
    tell(*project.analyze_file(path, output, format, encoding, listed(layers)).lines())
