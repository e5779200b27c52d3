"""Making one sentence of several annotators' labels for it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from .choices import TOKEN_LAYERS, Choice, Place, choices, differing_places, with_choices
from .completion import without_layers
from .errors import HoplensError
from .sentence import LAYERS, Layer, Record, Sentence
from .validation import check_labels


class Option(Record, frozen=True):
    choice: Choice | None
    annotators: list[str]


class Difference(Record, frozen=True):
    """Without a layer, the annotators have divided the text into different tokens, and one version is taken whole."""

    layer: Layer | None
    place: Place
    options: list[Option]  # the most popular first


def differences(by_annotator: Mapping[str, Sentence]) -> list[Difference]:
    """In a layer, only those have a say who have confirmed it."""
    if len({tuple((token.start, token.end) for token in own.tokens) for own in by_annotator.values()}) > 1:
        return [Difference(None, (), [Option(Choice((" | ".join(s.words),)), [n]) for n, s in by_annotator.items()])]
    found = []
    for layer in LAYERS:
        made = {name: choices(own, layer) for name, own in by_annotator.items() if layer in own.confirmed}
        for place in differing_places(*made.values()) if made else ():
            supporters: dict[Choice | None, list[str]] = {}
            for name, own in made.items():
                supporters.setdefault(own.get(place), []).append(name)
            options = [Option(*item) for item in sorted(supporters.items(), key=lambda item: -len(item[1]))]
            found.append(Difference(layer, place, options))
    return found


def merged(by_annotator: Mapping[str, Sentence], picks: Sequence[int] = ()) -> Sentence:
    """`picks` has the place of an option for each of the `differences`. Layers that nobody confirmed are left out."""
    disputed = differences(by_annotator)
    if len(picks) != len(disputed) or any(not 0 <= p < len(d.options) for p, d in zip(picks, disputed, strict=True)):
        raise HoplensError("Choose one option for each difference.")
    taken = [(difference, difference.options[pick]) for difference, pick in zip(disputed, picks, strict=True)]
    if taken and taken[0][0].layer is None:
        return merged({name: by_annotator[name] for name in taken[0][1].annotators})
    sentence = without_layers(next(iter(by_annotator.values())), LAYERS)
    for layer in LAYERS:
        if confirming := next((own for own in by_annotator.values() if layer in own.confirmed), None):
            chosen = choices(confirming, layer) | {d.place: option.choice for d, option in taken if d.layer == layer}
            is_whole = layer not in TOKEN_LAYERS or all(chosen.values())
            sentence = replace(
                with_choices(sentence, layer, chosen), confirmed=sentence.confirmed + (layer,) * is_whole
            )
    check_labels(sentence)
    return sentence
