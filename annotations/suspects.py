"""Confirmed labels that a model, or the same text elsewhere, contradicts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from .choices import Choice, Place, choices, confidences, differing_places, with_choices
from .errors import HoplensError
from .sentence import LAYERS, Layer, Record, Sentence
from .validation import check_labels

UNSURE = 0.5  # a model gives no confidence for a label that it leaves out
NAME_MAJORITY = 3  # a name may well be of two types, so one use must be outvoted by this many


class Suspect(Record, frozen=True):
    sentence_id: int
    layer: Layer
    place: Place
    given: Choice | None
    proposed: Choice | None
    doubt: float  # from 0 to 1
    twin: int | None = None  # the sentence with the same text that contradicts it, where the model does not
    displaced: tuple[Place, ...] = ()  # the spans that the proposed one would replace


def corrected(sentence: Sentence, suspect: Suspect) -> Sentence | None:
    """None where the label is no longer as it was found, or its fix alone would leave no valid tree."""
    given = choices(sentence, suspect.layer)
    if given.get(suspect.place) != suspect.given or not given.keys() >= set(suspect.displaced):
        return None
    try:
        changes = dict.fromkeys(suspect.displaced) | {suspect.place: suspect.proposed}
        check_labels(fixed := with_choices(sentence, suspect.layer, changes))
    except KeyError, HoplensError:  # the first, where its tokens have changed
        return None
    return fixed


def contradicted_by_model(sentence_id: int, sentence: Sentence, suggested: Sentence, layer: Layer) -> Iterator[Suspect]:
    given, guessed, sure = choices(sentence, layer), choices(suggested, layer), confidences(suggested, layer)
    missed = given.keys() - guessed.keys()
    for place, guess in guessed.items():
        own = given.get(place)
        if own and (own.labels, own.head) == (guess.labels, guess.head):
            continue
        displaced = tuple(sorted(other for other in given.keys() - guessed.keys() if _clash(place, other, layer)))
        missed -= set(displaced)
        # A link is the person's to make, and a file may have no features.
        proposed = replace(guess, entity=own.entity, features=own.features and guess.features) if own else guess
        suspect = Suspect(sentence_id, layer, place, own, proposed, sure[place], displaced=displaced)
        if suspect.doubt > UNSURE and corrected(sentence, suspect):
            yield suspect
    yield from (Suspect(sentence_id, layer, place, given[place], None, UNSURE) for place in sorted(missed))


def contradicted_by_twins(sentences: Mapping[int, Sentence]) -> Iterator[Suspect]:
    """The same sentence with other labels, and the same name with another type."""
    twins, names = defaultdict(list), defaultdict(dict)
    for number, sentence in sentences.items():
        twins[sentence.text].append(number)
        for place, choice in choices(sentence, "entities").items() if "entities" in sentence.confirmed else ():
            names[sentence.text[slice(*place)]][number, place] = choice
    found = [suspect for uses in names.values() for suspect in _outvoted(uses, "entities", NAME_MAJORITY)]
    for numbers in (numbers for numbers in twins.values() if len(numbers) > 1):
        for layer in LAYERS:
            made = {n: choices(sentences[n], layer) for n in numbers if layer in sentences[n].confirmed}
            for place in differing_places(*made.values()) if made else ():
                found += _outvoted({(n, place): own.get(place) for n, own in made.items()}, layer, 1)
    return (suspect for suspect in found if corrected(sentences[suspect.sentence_id], suspect))


def _outvoted(uses: Mapping[tuple[int, Place], Choice | None], layer: Layer, majority: int) -> Iterator[Suspect]:
    """In a tie, the earlier use stands."""
    bare = {use: choice and replace(choice, entity=None) for use, choice in uses.items()}
    votes = Counter(bare.values())
    [(usual, count)] = votes.most_common(1)
    twin = next(number for (number, _), choice in bare.items() if choice == usual)
    for (number, place), own in uses.items():
        if (choice := bare[number, place]) != usual and count >= majority * votes[choice]:
            proposed = usual and replace(usual, entity=own.entity if own else None)
            yield Suspect(number, layer, place, own, proposed, count / (count + votes[choice]), twin)


def _clash(one: Place, other: Place, layer: Layer) -> bool:
    if layer not in ("entities", "constituents"):
        return False
    (start, end), (next_start, next_end) = sorted((one, other), key=lambda place: (place[0], -place[1]))
    return next_start < end and (layer == "entities" or (start < next_start and end < next_end))
