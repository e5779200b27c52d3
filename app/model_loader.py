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
ADAPTED = "adapted-{}.safetensors"


class ModelLoader:
    def __init__(self, folder: Path, file: ProjectFile) -> None:
        self._folder = folder
        self._file = file
        self._lock = Lock()
        self._model: Model | None = None
        self._spacy: SpacySource | None = None
        self.activity = "Loading the model."  # what loading is busy with, for a page to show

    def get(self) -> "Model":
        with self._lock:
            if self._model is None:
                weights = self.base_weights()
                from ..model import load_model

                if (adaptations := self.adaptations()) and self.adapted_weights() in adaptations:
                    weights = self.adapted_weights()
                elif adaptations:
                    self._report("The model has changed since `hoplens adapt`. Run that again, or with --undo.")
                own = self._file.reader_weights
                self._model = load_model(
                    weights=weights,
                    encoder=self.encoder(),
                    report=self._report,
                    reader_weights=self._folder / Path(own).expanduser() if own else None,
                    reader=self._source("HOPLENS_READER", self._file.reader),
                )
            model = self._model
        self._require_language(model.language)
        return model

    def unload(self) -> None:
        with self._lock:
            self._model = None

    def base_weights(self) -> Path:
        if self._file.weights:
            return self._folder / Path(self._file.weights).expanduser()
        self._require_language(SHIPPED_LANGUAGE)  # before a download that would be of no use
        from ..model.runtime.weights import SHIPPED_WEIGHTS

        return SHIPPED_WEIGHTS

    def adapted_weights(self) -> Path:
        """Named after the weights that they were tuned from, so that they never hide newer ones."""
        from ..model.runtime.weights import versions

        return self._folder / ADAPTED.format("-".join(versions(self.base_weights())))

    def adaptations(self) -> list[Path]:
        return list(self._folder.glob(ADAPTED.format("*")))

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

    def encoder(self) -> str | None:
        return self._source("HOPLENS_ENCODER", self._file.encoder)

    def _source(self, variable: str, named: str | None) -> str | None:
        return os.environ.get(variable) or (named and self._folder_or_name(named))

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
