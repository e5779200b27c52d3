"""The model's suggestions, for the layers that a sentence lacks."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ...annotations import LAYERS, Layer, Sentence
from ...annotations.completion import absent_layers, completed
from ...annotations.fixes import renamed
from ...annotations.label_sets import LabelSet
from ..project import Project

MOST_TOKENS = 500  # a longer text is many sentences, which the model was not trained to parse as one


def wants_suggestions(sentence: Sentence) -> bool:
    return 0 < len(sentence.tokens) <= MOST_TOKENS and bool(absent_layers(sentence))


def with_suggestions(
    project: Project, sentences: Sequence[Sentence], wanted: Collection[Layer] = LAYERS
) -> list[Sentence]:
    """The sentences must have tokens. Waits for the model, and raises `HoplensError` if there is none."""
    lacking: dict[frozenset[Layer], list[int]] = defaultdict(list)
    for place, sentence in enumerate(sentences):
        if wants_suggestions(sentence):
            lacking[frozenset(absent_layers(sentence).intersection(wanted))].append(place)
    label_sets, filled = project.labels.sets.all(), list(sentences)
    for layers, places in lacking.items():  # so that suggested relations join the entities that a person has marked
        for place, suggested in zip(places, project.analyze([sentences[p] for p in places], layers), strict=True):
            filled[place] = completed(sentences[place], in_project_terms(suggested, label_sets))
    return filled


def in_project_terms(suggested: Sentence, label_sets: dict[Layer, LabelSet]) -> Sentence:
    """A renamed label gets its new name. Spans and relations whose label the project has deleted are left out."""
    for layer, labels in label_sets.items():
        names = {former: label.name for label in labels for former in label.former_names}
        names |= {label.name: label.name for label in labels}
        keep_unknown = layer in ("pos", "dependencies")
        suggested = renamed(
            suggested, layer, lambda name, _, names=names, keep=keep_unknown: names.get(name, name if keep else None)
        )
    return suggested
