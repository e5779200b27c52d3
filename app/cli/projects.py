"""Commands that make and serve a project, and move files in and out of it."""

from pathlib import Path
from typing import Annotated

import typer

from ...annotations import HoplensError
from ...annotations.formats import Kind
from ..terminal import show, tell_losses
from .common import (
    Encoder,
    Encoding,
    Format,
    Labels,
    named_folder,
    opened_project,
    own_folder,
    project_with_model,
    report,
)

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    language: Annotated[str, typer.Option(metavar="CODE", help="Picks the tokenizer.")] = "en",
    encoder: Encoder = None,
    weights: Annotated[Path | None, typer.Option(help="Weights to use in place of the shipped ones.")] = None,
    spacy: Annotated[
        str | None, typer.Option(metavar="NAME", help="A spaCy pipeline to take suggestions from.")
    ] = None,
    database: Annotated[str | None, typer.Option(metavar="URL", help="PostgreSQL, in place of a SQLite file.")] = None,
) -> None:
    """Make a project."""
    from ..project import Project

    with Project.create(folder, language, encoder, weights, spacy, database):
        show(f"Made the project {folder}.")


@commands.command()
def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, metavar="N", help="By default, a free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let visitors ask and fork, and change nothing.")
    ] = False,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 serves other computers too.")] = "127.0.0.1",
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="What visitors type, if it is a name.")
    ] = None,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="For HTTPS: PEM, with its key.")] = None,
) -> None:
    """Open the app."""
    project = project_with_model(context, read_only)
    from .. import server

    server.serve(project, port, not no_browser, server.Address(host, url, certificate))


@commands.command("import")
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
    if demo and named_folder(context):
        raise HoplensError("--demo names the project already. Leave out -p, and run this outside a project's folder.")
    if not demo:
        own_folder(context)
    for file in opened_project(context).import_files(files, kind, format, encoding):
        known = f", {file.read - file.added:,} already there" if file.added < file.read else ""
        show(f"{file.path}: {file.added:,} {file.kind} added{known}.")
        tell_losses(f"Not kept from {file.path}", file.losses)


@commands.command()
def export(
    context: typer.Context,
    path: Path,
    kind: Annotated[Kind, typer.Option("--as", help="What to export.")] = "sentences",
    format: Format = None,
    labels: Labels = None,
) -> None:
    """Write sentences with their corrections, or facts, documents or questions."""
    report(opened_project(context).export(path, kind, format, labels))


@commands.command("move-database")
def move_database(context: typer.Context, url: Annotated[str, typer.Argument(metavar="URL")]) -> None:
    """Move the project into an empty PostgreSQL database, postgresql://USER@HOST/NAME."""
    from ..moving import move_to_postgres

    show(f"Moved {move_to_postgres(own_folder(context), url):,} rows. Start the app again, if it is running.")
