"""The model's suggestions, for the layers that a sentence lacks."""

from collections.abc import Sequence

from ...annotations import Layer, Sentence
from ...annotations.completion import absent_layers, completed
from ...annotations.fixes import renamed
from ...annotations.label_sets import LabelSet
from ..project import Project

MOST_TOKENS = 500  # a longer text is many sentences, which the model was not trained to parse as one


def wants_suggestions(sentence: Sentence) -> bool:
    return 0 < len(sentence.tokens) <= MOST_TOKENS and bool(absent_layers(sentence))


def with_suggestions(project: Project, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences must have tokens. Waits for the model, and raises `HoplensError` if there is none."""
    suggested = iter(list(project.analyze(filter(wants_suggestions, sentences))))
    label_sets = project.labels.sets.all()
    return [
        completed(sentence, in_project_terms(next(suggested), label_sets)) if wants_suggestions(sentence) else sentence
        for sentence in sentences
    ]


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
