"""The analysis that a run uses: a person's correction where there is one, and the model's suggestion elsewhere."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ...annotations import LAYERS, Layer, Sentence
from ...annotations.completion import completed, without_layers
from ..runtime.analysis.analyzer import Analysis
from ..runtime.model import Model

Corrections = Callable[[Sequence[str]], Mapping[str, Sentence]]


def no_corrections(texts: Sequence[str]) -> Mapping[str, Sentence]:
    return {}


def analyses(
    texts: Sequence[str], model: Model, corrected: Mapping[str, Sentence], layers: Collection[Layer]
) -> list[Analysis]:
    others = [text for text in texts if text not in corrected]
    found = dict(zip(others, model.analyses_of(others), strict=True))
    for correction, own in zip(corrected.values(), model.analyzer.analyze(list(corrected.values())), strict=True):
        found[correction.text] = own._replace(sentence=completed(correction, own.sentence))
    if unused := set(LAYERS) - set(layers):
        found = {text: own._replace(sentence=without_layers(own.sentence, unused)) for text, own in found.items()}
    return [found[text] for text in texts]
