"""Options and helpers that several commands share."""

import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from ...annotations import HoplensError, Sources
from ...annotations.inputs import Reader
from ...annotations.tokens import before_importing_spacy
from ...model.processes import Processes, joined
from ..project_file import is_project
from ..startup import keep_torch_out_of_spacy
from ..terminal import tell

if TYPE_CHECKING:
    from ..project import Project

Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Format = Annotated[str | None, typer.Option(metavar="F", help="Only needed where the file does not tell.")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="Of the input, such as cp1252 or utf-16.")]
Encoder = Annotated[str | None, typer.Option(metavar="NAME", help="A Hugging Face encoder, or a folder with one.")]
ReaderOption = Annotated[Reader, typer.Option(help="Read text with the pretrained reader, or with the model's own.")]
SourcesOption = Annotated[Sources, typer.Option(help="Answer from facts, from documents or from both.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Labels = Annotated[str | None, typer.Option(metavar="NAME", help="Whose labels: by default yours or, in a team, gold.")]


def listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def named_folder(context: typer.Context) -> Path | None:
    return context.obj or (Path() if is_project(Path()) else None)


def opened_project(context: typer.Context, read_only: bool = False) -> Project:
    if folder := named_folder(context):
        from ..project import Project

        return context.with_resource(Project.open(folder, read_only))
    from ..demo import open_demo

    project = context.with_resource(open_demo(read_only))
    tell(f"Using the demo project, {project.folder}. Name your own with -p DIR.")
    return project


def project_without_torch(context: typer.Context, read_only: bool = False) -> Project:
    """For a command that may tokenise or answer, and does not train."""
    before_importing_spacy.append(keep_torch_out_of_spacy)
    return opened_project(context, read_only)


def shared_out(context: typer.Context, project: Project) -> Project:
    project.processes = joined_processes(context, on_processor=True)
    return project


def joined_processes(context: typer.Context, on_processor: bool) -> Processes:
    """Of several, only the first speaks. Any of them tells of an error, as that comes after the command's end."""
    processes = context.with_resource(joined(on_processor))
    if not processes.is_first:
        for redirect in (redirect_stdout, redirect_stderr):
            context.with_resource(redirect(context.with_resource(Path(os.devnull).open("w"))))  # noqa: SIM115
    return processes


def project_of_files(context: typer.Context, files: list[Path], encoding: str) -> Project:
    """It lasts as long as the command."""
    if context.obj:
        raise HoplensError("--knowledge stands in for a project. Leave out -p, or import the files into the project.")
    from ..project import Project

    keep_torch_out_of_spacy()
    project = context.with_resource(Project.create(context.with_resource(TemporaryDirectory())))
    for file in project.import_files(files, encoding=encoding):
        if file.kind not in ("facts", "documents"):
            raise HoplensError(f"{file.path} holds {file.kind}. --knowledge takes facts and documents.")
    return project


def own_folder(context: typer.Context) -> Path:
    """For what must not fall back on the demo."""
    if folder := named_folder(context):
        return folder
    raise HoplensError("There is no project here. Make one with: hoplens init DIR, and name it with -p DIR.")
