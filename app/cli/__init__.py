"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...annotations import HoplensError
from ...annotations.formats import InvalidRecordsError
from ..startup import shorten_collections
from ..terminal import tell
from . import answering, files, learning, projects, team

cli = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (projects, files, answering, learning):
    cli.add_typer(group.commands)
cli.add_typer(team.commands, name="team")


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
        projects.serve(context)


def main() -> None:
    shorten_collections()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="hoplens")
    except Exception as error:
        if os.environ.get("HOPLENS_DEBUG"):
            raise
        first, *rest = error.lines if isinstance(error, InvalidRecordsError) else [_explained(error)]
        tell(f"Error: {first}", *rest)
        sys.exit(1)


def _explained(error: Exception) -> str:
    if isinstance(error, HoplensError | OSError):
        return str(error)
    from sqlalchemy.exc import DBAPIError, OperationalError

    if isinstance(error, DBAPIError):
        remedy = " Check that its disk has room, and that no long import is running." * isinstance(
            error, OperationalError
        )
        return f"The project's database failed ({error.orig}).{remedy}"
    summary = str(error).partition("\n")[0]
    return f"{summary} ({type(error).__name__}). Set HOPLENS_DEBUG=1 to see where it happened."
