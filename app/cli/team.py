"""Commands for a team's accounts and its work."""

import sys
from typing import Annotated

import typer

from ...annotations.sentence import LAYERS
from ...annotations.team import Role
from ..terminal import show, show_json
from .common import (
    AsJson,
    opened_project,
)

commands = typer.Typer(help="Accounts, and how work is handed out. With no command, lists them.")


Name = Annotated[str, typer.Argument(metavar="NAME")]


@commands.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    overlap: Annotated[int | None, typer.Option(metavar="N", help="Set how many label each sentence.")] = None,
    lease_minutes: Annotated[float | None, typer.Option(metavar="N", help="Set how long a lease lasts.")] = None,
) -> None:
    if context.invoked_subcommand and overlap is None and lease_minutes is None:
        return
    from ..editing.items import search_of

    project = opened_project(context)
    if changes := {k: v for k, v in (("overlap", overlap), ("lease_minutes", lease_minutes)) if v is not None}:
        project.settings.change(**changes)
    settings, accepted = project.settings.get(), search_of(project).accepted_counts()
    show(f"Overlap {settings.overlap}; a lease lasts {settings.lease_minutes:g} minutes.")
    for one in project.accounts.all().values():
        show(f"{one.name}  {one.role}{' (OIDC)' * (not one.has_password)}  {accepted[one.name]:,} accepted")


@commands.command()
def add(
    context: typer.Context,
    name: Name,
    role: Annotated[Role, typer.Option()] = "annotator",
    oidc: Annotated[bool, typer.Option("--oidc", help="No password: NAME is an email at your provider.")] = False,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from ..team.accounts import add_account

    project = opened_project(context)
    show(f"Added {add_account(project, name, role, None if oidc else _password())}, with the role {role}.")


@commands.command()
def role(context: typer.Context, name: Name, role: Annotated[Role, typer.Argument()]) -> None:
    """Give an account another role."""
    from ..team.accounts import set_role

    set_role(opened_project(context), name, role)


@commands.command()
def password(context: typer.Context, name: Name) -> None:
    """Give an account a new password, and sign it out."""
    from ..team.accounts import set_password

    set_password(opened_project(context), name, _password())


@commands.command()
def remove(context: typer.Context, name: Name) -> None:
    """Remove an account. Its labels stay."""
    from ..team.accounts import remove_account

    remove_account(opened_project(context), name)


@commands.command()
def agreement(context: typer.Context, as_json: AsJson = False) -> None:
    """How far the annotators agree, by layer and pair. The JSON adds labels and confusion matrices."""
    from ..team.reviewing import layer_agreement
    from ..terminal import agreement_lines

    project = opened_project(context)
    found = {layer: one for layer in LAYERS if (one := layer_agreement(project, layer)).pairs}
    if as_json:
        show_json(found)
    elif not found:
        show("No sentence has been accepted by two annotators.")
    for line in () if as_json else agreement_lines(found):
        show(line)


def _password() -> str:
    """Never an option, which other users of the computer could read."""
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.readline().rstrip("\r\n")
