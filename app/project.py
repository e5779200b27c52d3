"""A project: a folder with a database, and the front to everything that can be done with it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from ..annotations import HoplensError, Override, Question, Sentence, Settings, Trace
from ..annotations.diagnosis import Diagnosis
from ..annotations.formats import Kind
from ..annotations.sentence import LAYERS
from ..annotations.team import GOLD, ROLES, Role
from ..annotations.tokens import tokenized
from ..annotations.training import Training
from ..db.accounts import AccountStore
from ..db.database import Database
from ..db.engines import postgres_url, sqlite_url
from ..db.gold import GoldStore
from ..db.holdings import given_by_source
from ..db.knowledge import KnowledgeStore
from ..db.labels import LabelStore
from ..db.leases import LeaseStore
from ..db.questions import QuestionStore
from ..db.removal import remove_source
from ..db.runs import RunStore, VisitorsRuns
from ..db.sentence_search import SentenceSearch
from ..db.settings import SettingsStore
from ..db.trainings import TrainingStore
from ..model.processes import ALONE
from . import adapting, analyzing, asking, backups, evaluating, exporting, importing, predicting
from .evaluation_jobs import Evaluations
from .learning import jobs, versions
from .model_loader import SHIPPED_LANGUAGE, ModelLoader
from .project_file import DATABASE_NAME, FILE_NAME, ProjectFile, is_project, read_project_file, write_project_file
from .terminal import tell

if TYPE_CHECKING:
    from ..model import Model
    from ..model.spacy_source import SpacySource

_DEFAULTS = Settings()


class Project:
    """Threads may share one. Problems that a user can put right raise `HoplensError`."""

    def __init__(self, folder: Path, file: ProjectFile, read_only: bool = False) -> None:
        self.folder, self._file = folder, file
        self.language = file.language
        self.annotator = self.owner = file.annotator
        self.person: str | None = None  # the account that is signed in
        self.role: Role = "admin"
        url = postgres_url(file.database) if file.database else sqlite_url(folder / DATABASE_NAME)
        self.database = Database.open(url, partial(backups.back_up_before, "upgrade", folder, file))
        self.database.is_read_only = read_only
        self.labels = LabelStore(self.database)
        self.gold = GoldStore(self.labels)
        self.knowledge = _with_endpoint(self.database, file) if file.sparql else KnowledgeStore(self.database)
        self.questions = QuestionStore(self.database)
        self.runs = (VisitorsRuns if read_only else RunStore)(self.database)
        self.accounts = AccountStore(self.database)
        self.leases = LeaseStore(self.database)
        self.settings = SettingsStore(self.database)
        self.trainings = TrainingStore(self.database)
        self.evaluations = Evaluations(self)
        self.loader = ModelLoader(folder, file)
        self.version_files = self.loader.version_files
        self.processes = ALONE  # that share `predict`, `evaluate` and `analyze`
        self._version: int | None = None  # in place of the one in use

    @classmethod
    def create(
        cls,
        folder: str | Path,
        language: str = SHIPPED_LANGUAGE,
        encoder: str | Path | None = None,
        weights: str | Path | None = None,
        spacy: str | Path | None = None,
        database: str | None = None,
    ) -> Self:
        """`encoder` is a Hugging Face name or a folder. `weights` replaces the shipped weights.

        `spacy` is an installed spaCy pipeline to take suggestions from. `database` is a PostgreSQL URL.
        """
        folder = Path(folder).absolute()
        if is_project(folder):
            raise HoplensError(f"{folder} is a project already. Use it with -p, or name another folder.")
        if language != SHIPPED_LANGUAGE:
            tokenized(Sentence("."), language)  # refuses a language that has no tokenizer
        if weights and not Path(weights).is_file():
            raise HoplensError(f"The weights file {weights} does not exist. Name a file that `hoplens train` wrote.")
        encoder, weights, spacy = map(_absolute_if_local, (encoder, weights, spacy))
        file = ProjectFile(language, encoder=encoder, weights=weights, spacy=spacy, database=database)
        if spacy:
            ModelLoader(folder, file).suggester()  # refuses one that is missing, or of another language
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HoplensError(f"The folder {folder} cannot be made ({error.strerror}). Name another.") from error
        project = cls(folder, file)
        write_project_file(folder, file)  # last, so that a folder that failed half way is no project
        return project

    @classmethod
    def open(cls, folder: str | Path, read_only: bool = False) -> Self:
        """With `read_only`, every change is refused, and new runs are held in memory."""
        return cls(Path(folder).absolute(), read_project_file(Path(folder)), read_only)

    def with_weights(self, weights: str) -> Self:
        """The same stores, with another model."""
        other = copy(self)
        other.loader, other._version = ModelLoader(self.folder, replace(self._file, weights=weights)), 0
        return other

    def with_version(self, number: int) -> Self:
        """The same, with that version of the model, whichever is switched on."""
        other = copy(self)
        other._version = number
        return other

    def as_annotator(self, name: str) -> Self:
        """The same, with another's labels, or "gold"."""
        other = copy(self)
        other.annotator = name
        return other

    def as_visitor(self, person: str | None, role: Role) -> Self:
        """A viewer has no labels, and sees the team's."""
        other = self.as_annotator(self.annotator if person is None else GOLD if role == "viewer" else person)
        other.person, other.role = person, role
        return other

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require_sight_of(self, annotator: str | None) -> None:
        if annotator not in (None, self.annotator) and not self.may("admin"):
            raise HoplensError("That holds somebody else's labels, which only an admin sees.")

    @property
    def seen_annotator(self) -> str | None:
        """Whose runs and evaluations are listed. None is everybody's."""
        return None if self.may("admin") else self.annotator

    @property
    def main_annotator(self) -> str:
        """Whose labels export and training use, unless told otherwise."""
        return GOLD if self.accounts.all() else self.annotator

    def with_labels(self, name: str | None) -> Self:
        """`as_annotator`, for a name that a person has typed. None is the `main_annotator`."""
        known = [self.annotator, GOLD, *self.accounts.all(), *SentenceSearch(self.database, "").annotators()]
        if name is not None and name not in known:
            raise HoplensError(
                f"Nobody called “{name}” has labels here. Choose from: {', '.join(dict.fromkeys(known))}."
            )
        return self.as_annotator(self.main_annotator if name is None else name)

    def labelled_sentences(self) -> Iterator[tuple[int, Sentence]]:
        """All of them with their ids, in order. Where the annotator has no labels, they are as imported."""
        if self.annotator == GOLD:
            return ((number, sentence) for number, sentence, _ in self.gold.sentences())
        return ((version.sentence_id, version.work.sentence) for version in self.labels.in_order(self.annotator))

    def close(self) -> None:
        for evaluation in self.evaluations.running():
            self.evaluations.stop(evaluation)
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def own_files(self) -> list[Path]:
        weights = (*self.loader.adaptations(), *self.version_files.folder.glob("*"))
        return [self.folder / FILE_NAME, *self.folder.glob(f"{DATABASE_NAME}*"), *weights]

    @property
    def model_version(self) -> int:
        """The training whose result is in use, or 0."""
        return self.settings.get().model_version if self._version is None else self._version

    @property
    def model(self) -> Model:
        """Loaded on first use."""
        return self.loader.get(self.model_version)

    @property
    def suggester(self) -> Model | SpacySource:
        """What suggests labels in the editor and in `analyze`. Runs always use the model."""
        return self.loader.get(version) if (version := self.model_version) else self.loader.suggester()

    @property
    def model_activity(self) -> str:
        """What loading the model is busy with."""
        return self.loader.activity

    def load_model(self) -> None:
        """Load it now, and not when it is first used."""
        self.loader.get(self.model_version)

    def import_files(
        self,
        paths: str | Path | Iterable[str | Path],
        kind: Kind | None = None,
        format: str | None = None,
        encoding: str = "utf-8",
        skip_invalid: bool = False,
        labels_as: importing.LabelsAs | None = None,
    ) -> list[importing.Imported]:
        """All of the files and folders, or nothing. What the project holds already is not added again."""
        paths = [paths] if isinstance(paths, str | Path) else paths
        return importing.import_files(self, paths, kind, format, encoding, skip_invalid, labels_as)

    def export(
        self, path: str | Path, kind: Kind = "sentences", format: str | None = None, labels: str | None = None,
        split: Sequence[float] = (),
    ) -> exporting.Written:  # fmt: skip
        """Sentences come with the corrections of `labels`: by default the annotator's or, in a team, the gold ones.

        `split` gives the shares of train, dev and test.
        """
        return exporting.export(self.with_labels(labels), Path(path), kind, format, split)

    def sources(self) -> dict[str, Counter[str]]:
        """How many records of each kind each has given."""
        with self.database.read() as connection:
            return given_by_source(connection)

    def remove_source(self, name: str) -> Counter[str]:
        """Returns how many of each kind have gone. What another source has given too stays."""
        if name not in self.sources():
            raise HoplensError(f"There is no source “{name}”. `hoplens sources` lists them.")
        return remove_source(self.database, name)

    def back_up(self, path: str | Path) -> None:
        exporting.refuse_to_overwrite(self, Path(path))
        backups.write_backup(self.folder, self._file, self.database, Path(path))

    def ask(
        self, question: str | Question, settings: Settings = _DEFAULTS, overrides: Iterable[Override] = ()
    ) -> Trace:
        """The run is stored."""
        return asking.final(self.ask_steps(question, settings, overrides))

    def check(self, claim: str, settings: Settings = _DEFAULTS, overrides: Iterable[Override] = ()) -> Trace:
        """`ask`, for a statement. Its answer is one of `VERDICTS`."""
        return self.ask(Question(claim, is_claim=True), settings, overrides)

    def ask_steps(
        self, question: str | Question, settings: Settings = _DEFAULTS, overrides: Iterable[Override] = ()
    ) -> Iterator[Trace]:
        """The trace as it grows. The run is stored once the last snapshot has been taken."""
        return asking.ask_steps(self, question, settings, overrides)

    def why_not(self, trace: Trace, *expected: str) -> Diagnosis:
        """The stage of the run that lost the expected answer, or every one of several."""
        return asking.why_not(self, trace, expected)

    def export_run(self, trace: Trace, path: str | Path) -> None:
        """As .json, .graphml or .html, by the suffix."""
        from .debugging.exports import write_run

        write_run(self, trace, Path(path))

    def changed_since(self, trace: Trace) -> list[str]:
        """Which of "labels", "knowledge" and "model" are no longer what the run used."""
        return asking.changed_since(self, trace)

    def predict(self, questions: predicting.Questions, settings: Settings = _DEFAULTS) -> Iterator[Trace]:
        """A trace for each question, not stored. One that cannot be run has no answers, and says why."""
        return predicting.predict(self, questions, settings)

    def predict_file(
        self,
        path: str | Path,
        output: str | Path,
        settings: Settings = _DEFAULTS,
        encoding: str = "utf-8",
        format: str = "jsonl",
    ) -> predicting.Predicted:
        """`format` is the output's: "jsonl", or "hotpotqa" for that benchmark's own scorer."""
        return predicting.predict_file(self, Path(path), Path(output), settings, encoding, format)

    def evaluate(self, questions: predicting.Questions, settings: Settings = _DEFAULTS) -> dict[str, float]:
        """Scores over the questions that come with answers."""
        return evaluating.evaluate(self, questions, settings)

    def compare_sources(self, questions: predicting.Questions, settings: Settings = _DEFAULTS) -> evaluating.Table:
        """The paper's Table 1: scores from facts, from text, from half the facts, and from those with text."""
        return evaluating.compare(self, questions, settings, evaluating.SOURCES)

    def ablate(self, questions: predicting.Questions, settings: Settings = _DEFAULTS) -> evaluating.Table:
        """The paper's Table 2, scores with layers of the analysis left out; and scores without learned ranking."""
        return evaluating.compare(self, questions, settings, evaluating.ABLATIONS)

    def compare_expansions(self, questions: predicting.Questions, settings: Settings = _DEFAULTS) -> evaluating.Table:
        """The answer recall and size of subgraphs by coverage gain, breadth-first and PageRank."""
        return evaluating.compare_expansions(self, questions, settings)

    def train(self, full: bool = False, labels: str | None = None) -> tuple[int, Training]:
        """Makes a version from the confirmed labels, as `export` chooses them. It is switched on unless it is worse."""
        number = jobs.run_here(self.with_labels(labels), "full" if full else "quick", tell)
        return number, self.trainings.get(number)

    def use_version(self, number: int) -> None:
        """0 is the model as it was before any training."""
        versions.switch_to(self, number)

    def adapt(self) -> int:
        """Tunes the matcher to the project's facts, and uses it from now on. Returns how many relations it met."""
        return adapting.adapt(self, self.loader)

    def undo_adapt(self) -> bool:
        """Whether there was anything to undo."""
        return adapting.undo(self.loader)

    def analyze(self, sentences: Iterable[Sentence | str], layers: Collection[str] = LAYERS) -> Iterator[Sentence]:
        """Suggestions in place of the labels of `layers`. Given tokens are kept; stored corrections are ignored."""
        return analyzing.analyze(self, sentences, layers)

    def analyze_file(
        self,
        path: str | Path,
        output: str | Path,
        format: str | None = None,
        encoding: str = "utf-8",
        layers: Collection[str] = LAYERS,
    ) -> exporting.Written:
        """`format` is the input's. The output's follows from its suffix."""
        return analyzing.analyze_file(self, Path(path), Path(output), format, encoding, layers)


def _with_endpoint(database: Database, file: ProjectFile) -> KnowledgeStore:
    from ..db.sparql import Endpoint
    from ..db.sparql_knowledge import SparqlKnowledge

    return SparqlKnowledge(database, Endpoint(file.sparql or "", file.sparql_seconds))


def _absolute_if_local(name: str | Path | None) -> str | None:
    if not name:
        return None
    return str(Path(name).absolute() if Path(name).exists() else name)
