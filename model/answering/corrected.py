"""The analysis that a run uses: a person's correction where there is one, and the model's suggestion elsewhere."""

from collections.abc import Callable, Mapping, Sequence

from ...annotations import Sentence
from ...annotations.completion import completed
from ..runtime.model import Model

Corrections = Callable[[Sequence[str]], Mapping[str, Sentence]]


def no_corrections(texts: Sequence[str]) -> Mapping[str, Sentence]:
    return {}


def analyses(texts: Sequence[str], model: Model, corrections: Corrections) -> list[Sentence]:
    corrected = corrections(texts) if texts else {}
    others = [text for text in texts if text not in corrected]
    found = dict(zip(others, model.analyses_of(others), strict=True))
    for correction, suggestion in zip(corrected.values(), model.analyze(list(corrected.values())), strict=True):
        found[correction.text] = completed(correction, suggestion)
    return [found[text] for text in texts]
