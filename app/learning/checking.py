"""Looks for likely mistakes. Each sentence is judged by a model that has learnt from the others, and not from it."""

from ...annotations import LAYERS, HoplensError
from ...annotations.suspects import contradicted_by_model, contradicted_by_twins
from ...db.trainings import SuspectStore
from ...model.runtime.export import export
from ...model.training.corrections.labels import tune_labels
from ..project import Project
from .examples import confirmed_sentences, share_of
from .progress import Progress
from .scoring import suggestions
from .versions import discard_weights

FOLDS = 3
MOST_KEPT = 2000  # of a layer


def check_labels(project: Project, number: int, progress: Progress, seed: int) -> None:
    sentences = dict(confirmed_sentences(project))
    if not sentences:
        raise HoplensError(f"The labels of “{project.annotator}” hold no confirmed layer to check.")
    found, untuned = list(contradicted_by_twins(sentences)), project.with_version(0)
    for fold in range(FOLDS):
        progress.begin(f"Checking part {fold + 1} of {FOLDS}.", fold / FOLDS)
        judged = {n: sentence for n, sentence in sentences.items() if share_of(sentence.text, FOLDS) == fold}
        taught, judge = [sentence for n, sentence in sentences.items() if n not in judged], untuned
        if judged and taught:
            watch = progress.watcher(f"part {fold + 1}", fold / FOLDS, (fold + 0.9) / FOLDS)
            base, output = project.loader.kept_base(), project.version_files.labels(number)
            tune_labels(taught, untuned.model, base, project.loader.encoder(), output, False, watch, seed)
            project.loader.get(number, export)
            judge = project.with_version(number)
        for layer in LAYERS:
            confirming = {n: sentence for n, sentence in judged.items() if layer in sentence.confirmed}
            for n, suggested in zip(confirming, suggestions(judge, list(confirming.values()), layer), strict=True):
                found += contradicted_by_model(n, sentences[n], suggested, layer)
        discard_weights(project, number)
    found.sort(key=lambda suspect: -suspect.doubt)
    kept = (suspect for layer in LAYERS for suspect in [one for one in found if one.layer == layer][:MOST_KEPT])
    with project.database.write():
        progress.note(state="done", activity="", share_done=1.0)
        SuspectStore(project.database, project.annotator).replace_all(kept)
