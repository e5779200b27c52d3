"""One training, from the project's labels to a version that has been scored."""

from collections import Counter
from contextlib import suppress

from msgspec.structs import replace

from ...annotations import HoplensError, Settings
from ...annotations.training import Training
from ...model.runtime.export import export
from ...model.training.corrections.answers import tune_answers
from ...model.training.corrections.examples import path_example, reading_example
from ...model.training.corrections.labels import tune_labels
from ..asking import corrections_in, current_inputs
from ..project import Project
from .examples import Examples, split_examples
from .progress import Progress
from .scoring import scores
from .versions import switch_to

MOST_QUESTIONS = {"quick": 300, "full": 5000}  # the latest


def train_version(project: Project, number: int, training: Training, progress: Progress, seed: int = 0) -> None:
    """It starts from the untuned model, and so owes nothing to labels that have been changed since an earlier one."""
    progress.begin("Reading the labels.", 0.05)
    taught, held_back = split_examples(project)
    taught = taught._replace(questions=taught.questions[-MOST_QUESTIONS[training.mode] :])
    in_use = project.settings.get().model_version
    counts = Counter(layer for sentence in taught.sentences for layer in sentence.confirmed)
    progress.note(taught=dict(counts), compared_with=in_use)

    progress.begin("Scoring the version in use.", 0.1)
    before = tuple(scores(project.with_version(in_use), held_back))
    progress.note(scores=before)
    files, is_full = project.version_files, training.mode == "full"
    share = 0.5 if taught.sentences and taught.questions else 0.85 if taught.sentences else 0.15
    if taught.sentences:
        progress.begin("Learning the labels.", 0.15)
        watch, model = progress.watcher("labels", 0.15, share), project.with_version(0).model
        base, encoder = project.loader.kept_base(), project.loader.encoder()
        new = tune_labels(taught.sentences, model, base, encoder, files.labels(number), is_full, watch, seed)
        progress.note(new_labels=tuple(new))
    if taught.questions:
        progress.begin("Learning the answers and evidence.", share)
        progress.note(taught=dict(counts) | _learn_answers(project, number, taught, is_full, progress, share, seed))
    if not files.of(number):
        raise HoplensError(
            f"The labels of “{project.annotator}” hold nothing to learn from. Accept some more sentences, or some "
            "questions whose answers the facts reach."
        )

    progress.begin("Scoring the new version.", 0.85)
    project.loader.get(number, export)
    after = scores(project.with_version(number), held_back)
    scored = {score.name: score.before for score in after}
    with project.database.write():
        progress.note(scores=tuple(replace(s, after=scored.get(s.name)) for s in before), share_done=1.0)
        progress.note(state="done", activity="")
        if not project.trainings.get(number).worse and project.settings.get().model_version == in_use:
            switch_to(project, number)


def _learn_answers(
    project: Project, number: int, taught: Examples, is_full: bool, progress: Progress, share: float, seed: int
) -> dict[str, int]:
    untuned, paths = project.with_version(0), []
    inputs = current_inputs(untuned, Settings("kb"))
    for question in taught.questions:
        with suppress(HoplensError):  # it cannot be run
            paths.append(
                path_example(question, inputs, untuned.model, project.knowledge, corrections_in(project, inputs))
            )
    paths = list(filter(None, paths))
    readings = list(filter(None, (reading_example(question, project.knowledge) for question in taught.questions)))
    if paths or readings:
        base, output = project.loader.kept_base(), project.version_files.answers(number)
        watch = progress.watcher("answers and evidence", share, 0.85)
        tune_answers(paths, readings, base, project.loader.encoder(), output, is_full, watch, seed)
    return {name: len(found) for name, found in (("answers", paths), ("evidence", readings)) if found}
