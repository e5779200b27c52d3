"""Commands that change the model."""

from pathlib import Path
from typing import Annotated

import typer

from ...annotations import HoplensError
from ..terminal import score_change_lines, show, tell
from .common import (
    Encoder,
    Labels,
    joined_processes,
    listed,
    opened_project,
)

commands = typer.Typer()


@commands.command()
def train(
    context: typer.Context,
    full: Annotated[bool, typer.Option("--full", help="Tune the encoder too. It takes minutes.")] = False,
    labels: Labels = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Train on these sets instead.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="With --data: the weights to write.")] = None,
    recipe: Annotated[str | None, typer.Option(metavar="NAME", help="With --data: fast, paper, or a file.")] = None,
    encoder: Encoder = None,
    checkpoints: Annotated[Path | None, typer.Option(metavar="DIR", help="With --data: where to resume from.")] = None,
    start: Annotated[str | None, typer.Option(metavar="WEIGHTS", help='With --data: a file, or "shipped".')] = None,
    only: Annotated[str, typer.Option(metavar="A,B", help="With --data: these tasks alone.")] = "",
    without: Annotated[str, typer.Option(metavar="A,B", help="With --data: not these tasks.")] = "",
) -> None:
    """Teach the model the project's confirmed labels, answers and evidence; or train weights from public data."""
    if data and output and not (full or labels):
        from ...model import training

        training.train(
            data,
            output,
            recipe or "fast",
            encoder,
            checkpoints,
            start=start,
            only=listed(only),
            without=listed(without),
            processes=joined_processes(context, on_processor=False),
        )
        return
    if data or output or recipe or encoder or checkpoints or start or only or without:
        raise HoplensError(
            "Give both --data and -o to train from public data, or at most --full and --labels for a project."
        )
    from ..learning.versions import outcome, what_was_taught

    project = opened_project(context)
    number, made = project.train(full, labels)
    for line in (what_was_taught(made), *score_change_lines(made.scores), outcome(number, made, project.model_version)):
        show(line)
    if made.is_version and number != project.model_version:
        tell(f"To use it all the same: hoplens versions --use {number}")


@commands.command()
def versions(
    context: typer.Context,
    use: Annotated[int | None, typer.Option(min=0, metavar="N", help="Switch to this one. 0 is untuned.")] = None,
    delete: Annotated[int | None, typer.Option(min=1, metavar="N", help="Delete this one for good.")] = None,
) -> None:
    """List the versions that training has made, or switch to one."""
    from ..learning.versions import remove_version, what_was_taught

    project = opened_project(context)
    if use is not None:
        project.use_version(use)
    if delete is not None:
        remove_version(project, delete)
    made = {number: one for number, one in reversed(project.trainings.all().items()) if one.is_version}
    for number, text in ({0: "Untuned."} | {number: what_was_taught(one) for number, one in made.items()}).items():
        show(f"{'*' if number == project.model_version else ' '} {number}  {text}")
        for line in score_change_lines(made[number].scores) if number else ():
            show(f"     {line}")


@commands.command()
def adapt(
    context: typer.Context,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the model as it was.")] = False,
) -> None:
    """Tune the model to the project's facts, on questions made up from them."""
    project = opened_project(context)
    if undo:
        show("The model is as it was before." if project.undo_adapt() else "The model has not been adapted.")
    else:
        tell("Tuning. This takes a minute or two.")
        show(f"Adapted to {project.adapt():,} relations. Check it with eval; `adapt --undo` goes back.")
    if project.version_files.answers(project.model_version).exists():
        tell(f"Version {project.model_version} has a matcher of its own. Run `hoplens train` to make one from this.")
