"""The demo project: facts about the world's countries, and model-written passages that add to them."""

import os
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path

from ...annotations import Document, HoplensError
from ...annotations.formats.document_json import document_from_sentences
from ..importing import add_records
from ..project import Project
from ..project_file import is_project

PASSAGES_SOURCE = "demo passages (model-written)"
# Each question, and what it shows.
EXAMPLES = {
    "What is the currency used in the region that has time zone Central Western Time Zone?": "The paper's own question",
    "Which countries border both Spain and Italy?": "Two conditions at once",
    "What is the capital of the smallest country in Central Asia?": "A superlative",
    "Which countries that border Germany do not use the Euro?": "A negation",
    "Which languages are spoken in the country where Machu Picchu is?": "A sentence, then a fact",
    "Where was the sculptor who designed the Statue of Liberty born?": "A chain across two documents",
    "The Seine empties into the English Channel.": "A claim",
    "What currency is used in Siam?": "A failure: link Siam to Thailand to repair it",
}
EXAMPLE_QUESTIONS = tuple(EXAMPLES)


def demo_folder() -> Path:
    return Path(os.environ.get("HOPLENS_DEMO") or user_data_path("hoplens", appauthor=False) / "demo").resolve()


def open_demo(read_only: bool = False) -> Project:
    """Makes it on first use. Corrections and runs stay in it, as in any project."""
    folder = demo_folder()
    if not is_project(folder):
        try:
            _make_demo(folder)
        except OSError as error:
            if not is_project(folder):  # or another process was quicker
                remedy = "Set HOPLENS_DEMO to a new or empty folder."
                raise HoplensError(f"The demo cannot be made in {folder} ({error.strerror}). {remedy}") from error
    return Project.open(folder, read_only)


def example_questions(project: Project) -> dict[str, str]:
    """Only the demo has any."""
    return EXAMPLES if project.folder.resolve() == demo_folder() else {}


def passages() -> list[Document]:
    written = tomllib.loads(Path(__file__).with_name("passages.toml").read_text("utf-8"))
    return [document_from_sentences(title, sentences) for title, sentences in written.items()]


def _make_demo(folder: Path) -> None:
    """Built beside its place and then moved there, so that a half-made demo is never opened."""
    from .countries import country_facts  # loads Babel, which opening the demo does not need

    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".hoplens-", dir=folder.parent) as workspace:
        with Project.create(Path(workspace, "demo")) as project:
            project.knowledge.add_facts(country_facts(), "demo facts")
            add_records(project, "documents", passages(), PASSAGES_SOURCE)
        if folder.exists():
            folder.rmdir()  # only an empty one gives way
        project.folder.rename(folder)
