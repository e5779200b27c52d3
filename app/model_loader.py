"""A project's model, loaded once, when it is first needed."""

import os
import shutil
import sys
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache

from ..annotations import HoplensError
from .project_file import FILE_NAME, ProjectFile
from .version_files import VersionFiles

if TYPE_CHECKING:
    from ..model import Model
    from ..model.runtime.cache import Exporter
    from ..model.spacy_source import SpacySource

SHIPPED_LANGUAGE = "en"
ADAPTED = "adapted-{}.safetensors"


class ModelLoader:
    def __init__(self, folder: Path, file: ProjectFile) -> None:
        self._folder = folder
        self._file = file
        self._lock = Lock()
        self._model: Model | None = None
        self._versions: LRUCache[tuple[int, ...], Model] = LRUCache(3)
        self.version_files = VersionFiles(folder)
        self._spacy: SpacySource | None = None
        self.activity = "Loading the model."  # what loading is busy with, for a page to show

    def get(self, version: int = 0, export: Exporter | None = None) -> Model:
        """`version` is a training's number, or 0 for the untuned model."""
        untuned = self._untuned()
        if not version:
            return untuned
        with self._lock:
            # By the files, since a restored backup may bring other weights under the same number.
            key = version, *(path.stat().st_mtime_ns for path in self.version_files.of(version))
            if key not in self._versions:
                from ..model.runtime.model import tuned_model

                files = self.version_files
                if not (present := files.of(version)):
                    remedy = "Put them back, or go on without them: hoplens versions --use 0"
                    raise HoplensError(f"The weights of version {version} are missing from {files.folder}. {remedy}")
                labels, answers = (p if p in present else None for p in (files.labels(version), files.answers(version)))
                report = (lambda _: None) if export else self._report
                self._versions[key] = tuned_model(untuned, labels, answers, self.encoder(), report, export)
            return self._versions[key]

    def forget(self, version: int) -> None:
        """Frees its memory, and its room in the cache."""
        with self._lock:
            for key in [key for key in self._versions if key[0] == version]:
                del self._versions[key]
        for path in self.version_files.of(version):
            from ..model.runtime.cache import forget
            from ..model.runtime.weights import versions

            forget(versions(path), kept_encoder=versions(self.base_weights())[0])

    def kept_base(self) -> Path:
        """A copy of the untuned weights for versions to build on, so that they outlast a release's new weights."""
        from ..model.runtime.weights import versions

        weights = self._untuned_weights()
        if not (kept := self.version_files.base("-".join(versions(weights)))).exists():
            shutil.copyfile(weights, unfinished := kept.with_suffix(".partial"))
            unfinished.replace(kept)
        return kept

    def _untuned_weights(self) -> Path:
        is_adapted = self.adaptations() and self.adapted_weights() in self.adaptations()
        return self.adapted_weights() if is_adapted else self.base_weights()

    def _untuned(self) -> Model:
        with self._lock:
            if self._model is None:
                weights = self._untuned_weights()
                from ..model import load_model

                if self.adaptations() and weights not in self.adaptations():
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
            self._versions.clear()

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

    def suggester(self) -> Model | SpacySource:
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
