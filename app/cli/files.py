"""Commands that move files in and out of a project."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ...annotations import HoplensError
from ...annotations.formats import Kind
from ..terminal import counted, loss_lines, show, tell
from .common import Encoding, Format, Labels, named_folder, opened_project, own_folder, project_without_torch

commands = typer.Typer()


@commands.command("import")
def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or folders of documents or of brat.")],
    kind: Annotated[Kind | None, typer.Option("--as", help="Only needed where the file does not tell.")] = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    labels_as: Annotated[
        Literal["confirmed", "suggestions"] | None, typer.Option(help="By default, as the file has them.")
    ] = None,
    skip_invalid: Annotated[bool, typer.Option("--skip-invalid", help="Take the records that can be read.")] = False,
    demo: Annotated[bool, typer.Option("--demo", help="Add them to the demo project.")] = False,
) -> None:
    """Add facts, documents, questions or sentences: all of the files, or nothing."""
    if demo and named_folder(context):
        raise HoplensError("--demo names the project already. Leave out -p, and run this outside a project's folder.")
    if not demo:
        own_folder(context)
    for file in project_without_torch(context).import_files(files, kind, format, encoding, skip_invalid, labels_as):
        tell(*file.problems)
        show(f"{file.path}: {file.summary}")
        tell(*loss_lines(f"Not kept from {file.path}", file.losses))


@commands.command()
def export(
    context: typer.Context,
    path: Path,
    kind: Annotated[Kind, typer.Option("--as", help="What to export.")] = "sentences",
    format: Format = None,
    labels: Labels = None,
    split: Annotated[str | None, typer.Option(metavar="80,10,10", help="Into train, dev and test by document.")] = None,
) -> None:
    """Write sentences with their corrections, or facts, documents or questions."""
    from ..splitting import parse_shares

    tell(
        *project_without_torch(context).export(path, kind, format, labels, parse_shares(split) if split else ()).lines()
    )


@commands.command()
def sources(
    context: typer.Context,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Take out what only this one gave.")] = None,
) -> None:
    """List what has been imported, or remove one source."""
    project = opened_project(context)
    if remove is not None:
        show(f"Removed {counted(project.remove_source(remove))}.")
    for name, given in project.sources().items() if remove is None else ():
        show(f"{name}: {counted(given)}")
