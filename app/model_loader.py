"""A project's model, loaded once, when it is first needed."""

import os
import sys
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from ..annotations import HoplensError
from .project_file import FILE_NAME, ProjectFile

if TYPE_CHECKING:
    from ..model import Model
    from ..model.spacy_source import SpacySource

SHIPPED_LANGUAGE = "en"


class ModelLoader:
    def __init__(self, folder: Path, file: ProjectFile) -> None:
        self._folder = folder
        self._file = file
        self._lock = Lock()
        self._model: Model | None = None
        self._spacy: SpacySource | None = None
        self.activity = "Loading the model."  # what loading is busy with, for a page to show

    def get(self) -> "Model":
        if self._file.weights is None:
            self._require_language(SHIPPED_LANGUAGE)  # before a download that would be of no use
        with self._lock:
            if self._model is None:
                from ..model import load_model

                weights = self._folder / Path(self._file.weights).expanduser() if self._file.weights else None
                self._model = load_model(weights=weights, encoder=self._encoder(), report=self._report)
        self._require_language(self._model.language)
        return self._model

    def suggester(self) -> "Model | SpacySource":
        if self._file.spacy is None:
            return self.get()
        with self._lock:
            if self._spacy is None:
                from ..model.spacy_source import SpacySource

                self._spacy = SpacySource(self._folder_or_name(self._file.spacy))
        if self._spacy.language != self._file.language:
            raise HoplensError(
                f"This project's language is {self._file.language!r}, and that of the spaCy pipeline "
                f"{self._file.spacy} is {self._spacy.language!r}. Name another as `spacy` in {FILE_NAME}."
            )
        return self._spacy

    def _report(self, activity: str) -> None:
        self.activity = activity
        print(activity, file=sys.stderr)

    def _encoder(self) -> str | None:
        if from_environment := os.environ.get("HOPLENS_ENCODER"):
            return from_environment
        return self._file.encoder and self._folder_or_name(self._file.encoder)

    def _folder_or_name(self, name: str) -> str:
        local = self._folder / Path(name).expanduser()
        return str(local) if local.is_dir() else name

    def _require_language(self, language: str) -> None:
        if language != self._file.language:
            raise HoplensError(
                f"Suggestions and answers are off: this project's language is {self._file.language!r} and the "
                f"model's is {language!r}. To turn them on, name `weights` for that language in {FILE_NAME}, "
                "or for suggestions alone a `spacy` pipeline."
            )
