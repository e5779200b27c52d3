"""Making room in the heads for labels that a project has and the model lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import torch
from msgspec.structs import replace

from ....annotations import HoplensError, Layer, Sentence
from ....annotations.choices import choices
from ...config import ModelConfig, stack_name
from ...network.network import Network

MOST_LABELS = 300  # of a layer. A CRF's work grows with their square
FIELDS: dict[Layer, str] = {
    "entities": "entity_labels", "pos": "pos_tags", "dependencies": "dependency_labels",
    "constituents": "phrase_stacks", "relations": "relation_labels",
}  # fmt: skip
# The weights that have a row for each label: how many rows come before the labels', and how many each label has.
_ROWS: dict[str, tuple[Layer, int, int]] = {
    "tagger.entity.": ("entities", 1, 2),
    "tagger.entity_transitions": ("entities", 1, 2),
    "relation_extractor.kind.": ("entities", 2, 1),
    "tagger.pos.": ("pos", 0, 1),
    "tagger.pos_transitions": ("pos", 0, 1),
    "arc_labeller.label.2.": ("dependencies", 0, 1),
    "phrase_scorer.label.": ("constituents", 1, 1),
    "relation_extractor.scorer.2.": ("relations", 0, 1),
    "relation_extractor.prior": ("relations", 0, 1),
}
Confusion = Mapping[str | None, Counter[str | None]]  # by confirmed label, what was suggested there. None is no label


def confusion(pairs: Iterable[tuple[Sentence, Sentence]], layer: Layer) -> Confusion:
    """`pairs` are confirmed and suggested."""
    found: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    for confirmed, suggested in pairs:
        if layer in confirmed.confirmed:
            given, guessed = (dict(_labels(sentence, layer)) for sentence in (confirmed, suggested))
            for place in sorted(given.keys() | guessed.keys()):
                guesses = guessed.get(place) or [None]
                for label in given.get(place) or [None]:
                    found[label][label if label in guesses else guesses[0]] += 1
    return found


def nearest_known(seen: Confusion, layer: Layer, config: ModelConfig) -> dict[str, str]:
    """For each new label, the one that the model suggests most often in its place."""
    known: Sequence[str] = getattr(config, FIELDS[layer])
    new = sorted(label for label in seen if label is not None and label not in known)
    if len(known) + len(new) > MOST_LABELS:
        raise HoplensError(
            f"The {layer} have {len(new):,} new labels. A layer can have {MOST_LABELS} in all: merge some."
        )
    return {
        label: next((old for old, _ in seen[label].most_common() if old in known), known[-1]) or "" for label in new
    }


def grown_config(config: ModelConfig, nearest: Mapping[Layer, Mapping[str, str]]) -> ModelConfig:
    return replace(config, **{FIELDS[layer]: (*getattr(config, FIELDS[layer]), *new) for layer, new in nearest.items()})


@torch.no_grad()
def copy_weights(old: Network, new: Network, nearest: Mapping[Layer, Mapping[str, str]]) -> None:
    """A new label starts as a copy of its nearest, so that training has only to tell the two apart."""
    weights = old.state_dict()
    for name, weight in weights.items():
        for prefix, (layer, before, each) in _ROWS.items():
            if name.startswith(prefix) and layer in nearest:
                known = getattr(old.config, FIELDS[layer])
                copied = (
                    before + each * known.index(label) + n for label in nearest[layer].values() for n in range(each)
                )
                rows = [*range(len(weight)), *copied]
                weights[name] = weight[rows][:, rows] if name.endswith("transitions") else weight[rows]
    new.load_state_dict(weights)


def _labels(sentence: Sentence, layer: Layer) -> Iterator[tuple[tuple[int, ...], Sequence[str | None]]]:
    """The model has one label for a whole stack of phrases."""
    for place, choice in choices(sentence, layer).items():
        yield place, [stack_name(choice.labels)] if layer == "constituents" else list(filter(None, choice.labels))
