"""Commands that make and serve a project, back it up, and move it."""

from pathlib import Path
from typing import Annotated

import typer

from ...annotations import HoplensError
from ..startup import share_memory_among_threads
from ..terminal import show, tell
from .common import (
    Encoder,
    opened_project,
    own_folder,
    project_without_torch,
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
    share_memory_among_threads()
    project = project_without_torch(context, read_only)
    from .. import server

    server.serve(project, port, not no_browser, server.Address(host, url, certificate))


@commands.command()
def backup(context: typer.Context, path: Annotated[Path, typer.Argument(metavar="FILE.zip")]) -> None:
    """Write the whole project to a file. The app may be running."""
    opened_project(context).back_up(path)
    show(f"Backed up to {path}.")


@commands.command()
def restore(context: typer.Context, path: Annotated[Path, typer.Argument(metavar="FILE.zip")]) -> None:
    """Bring a backup back: into the new folder that -p names, or in place of a project, which is backed up first."""
    from .. import backups

    backups.restore(path, folder := own_folder(context))
    show(f"Restored {path} into {folder}.")


@commands.command()
def connect(
    context: typer.Context,
    url: Annotated[str | None, typer.Argument(metavar="URL", help="Of a SPARQL endpoint.")] = None,
    no_index: Annotated[bool, typer.Option("--no-index", help="Do not read it through for its names.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Stop using it.")] = False,
) -> None:
    """Answer from a SPARQL endpoint's facts too."""
    from .. import connecting

    if bool(url) == undo:
        raise HoplensError("Give either the endpoint's URL or --undo.")
    if url:
        count = connecting.connect(own_folder(context), url, not no_index)
        show("Connected." + f" It has {count:,} names." * (not no_index))
    else:
        connecting.disconnect(own_folder(context))
    tell("Start the app again, if it is running.")


@commands.command("move-database")
def move_database(context: typer.Context, url: Annotated[str, typer.Argument(metavar="URL")]) -> None:
    """Move the project into an empty PostgreSQL database, postgresql://USER@HOST/NAME."""
    from ..moving import move_to_postgres

    show(f"Moved {move_to_postgres(own_folder(context), url):,} rows. Start the app again, if it is running.")
