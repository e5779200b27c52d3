"""`nlp.add_pipe("hoplens")`. spaCy imports this into every pipeline, so the model is imported only on use."""

from typing import TYPE_CHECKING

from spacy.language import Language

from ..annotations.sentence import LAYERS, checked_layers

if TYPE_CHECKING:
    from ..model.spacy_component import HoplensComponent


@Language.factory("hoplens", default_config={"layers": list(LAYERS), "weights": None, "encoder": None})
def make_component(
    nlp: Language, name: str, layers: list[str], weights: str | None, encoder: str | None
) -> "HoplensComponent":  # noqa: UP037 (spaCy evaluates annotations, and the model must not load until it is wanted)
    from ..model.spacy_component import HoplensComponent

    return HoplensComponent(nlp.lang or "", checked_layers(layers), weights, encoder)
