"""Looks for likely mistakes. Each sentence is judged by a model that has learnt from the others, and not from it."""

from ...annotations import LAYERS, HoplensError, Layer, Sentence
from ...annotations.suspects import Suspect, contradicted_by_model, contradicted_by_twins
from ...db.trainings import SuspectStore
from ...model.runtime.export import export
from ...model.training.corrections.labels import tune_labels
from ..project import Project
from .examples import confirmed_sentences, share_of
from .progress import Progress
from .scoring import layer_f1, suggestions
from .versions import discard_weights

FOLDS = 3
SAME_SCHEME = 90  # the untuned model's F1, from which its word counts too
MOST_KEPT = 2000  # of a layer


def check_labels(project: Project, number: int, progress: Progress, seed: int) -> None:
    sentences = dict(confirmed_sentences(project))
    if not sentences:
        raise HoplensError(f"The labels of “{project.annotator}” hold no confirmed layer to check.")
    found, untuned = list(contradicted_by_twins(sentences)), project.with_version(0)
    progress.begin("Asking the untuned model.", 0)
    for layer in LAYERS:  # a mistake that is made again and again teaches the tuned models to make it too
        found += _contradicted(untuned, sentences, layer, SAME_SCHEME)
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
            found += _contradicted(judge, judged, layer, 0)
        discard_weights(project, number)
    by_place = {(one.sentence_id, one.layer, one.place): one for one in sorted(found, key=lambda one: one.doubt)}
    found = sorted(by_place.values(), key=lambda suspect: -suspect.doubt)
    kept = (suspect for layer in LAYERS for suspect in [one for one in found if one.layer == layer][:MOST_KEPT])
    with project.database.write():
        progress.note(state="done", activity="", share_done=1.0)
        SuspectStore(project.database, project.annotator).replace_all(kept)


def _contradicted(judge: Project, sentences: dict[int, Sentence], layer: Layer, least_f1: float) -> list[Suspect]:
    sentences = {n: sentence for n, sentence in sentences.items() if layer in sentence.confirmed}
    given = list(sentences.values())
    if not given or layer_f1(given, suggested := suggestions(judge, given, layer), layer) < least_f1:
        return []
    pairs = zip(sentences, suggested, strict=True)
    return [suspect for n, own in pairs for suspect in contradicted_by_model(n, sentences[n], own, layer)]
