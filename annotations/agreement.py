"""How far annotators agree on one layer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations, permutations

from .choices import Choice, Place, choices
from .sentence import Layer, Record, Sentence

NO_LABEL = ""
LabelPairs = Mapping[tuple[str, str], float]  # how often the first gave one label where the second gave another


class Cell(Record, frozen=True):
    first: str
    second: str
    count: int
    sentences: list[int]  # none where the two agree


class LabelAgreement(Record, frozen=True, omit_defaults=False):
    label: str
    uses: int
    f1: float
    kappa: float | None


class PairAgreement(Record, frozen=True, omit_defaults=False):
    annotators: tuple[str, ...]  # none for all the pairs together
    sentences: int
    kappa: float | None
    f1: float | None  # for POS tags it is the share that is the same, and for dependencies labelled attachment
    attachment: float | None  # of heads alone
    labels: list[LabelAgreement]
    confusion: list[Cell]


class Agreement(Record, frozen=True, omit_defaults=False):
    alpha: float | None
    pairs: list[PairAgreement]  # all together first


def agreement(labelled: Iterable[tuple[int, Mapping[str, Sentence]]], layer: Layer) -> Agreement:
    """Each sentence comes with its id, and by annotator. Those count who have confirmed the layer."""
    tallies: dict[tuple[str, ...], _Tally] = defaultdict(_Tally)
    coincidences: dict[tuple[str, str], float] = defaultdict(float)
    for sentence_id, by_annotator in labelled:
        sentences = {name: own for name, own in sorted(by_annotator.items()) if layer in own.confirmed}
        if len(sentences) < 2:
            continue
        made = {name: choices(sentence, layer) for name, sentence in sentences.items()}
        for pair in combinations(sentences, 2):
            units = _units([sentences[name] for name in pair], [made[name] for name in pair], layer)
            for key in ((), pair):
                tallies[key].add(sentence_id, made[pair[0]], made[pair[1]], units)
        for unit in _units(list(sentences.values()), list(made.values()), layer):
            for first, second in permutations(unit, 2):
                coincidences[first, second] += 1 / (len(unit) - 1)
    return Agreement(alpha(coincidences), [tallies[key].summary(key, layer) for key in sorted(tallies)])


def kappa(pairs: LabelPairs) -> float | None:
    """Cohen's. None where chance alone would agree every time."""
    total, (firsts, seconds) = sum(pairs.values()), _margins(pairs)
    by_chance = total**2 - sum(count * seconds[label] for label, count in firsts.items())
    return 1 - total * _differing(pairs) / by_chance if by_chance else None


def alpha(coincidences: LabelPairs) -> float | None:
    """Krippendorff's, for nominal labels."""
    total, (uses, _) = sum(coincidences.values()), _margins(coincidences)
    by_chance = total**2 - sum(count**2 for count in uses.values())
    return 1 - (total - 1) * _differing(coincidences) / by_chance if len(uses) > 1 else None


def _differing(pairs: LabelPairs) -> float:
    return sum(count for (first, second), count in pairs.items() if first != second)


def _margins(pairs: LabelPairs) -> tuple[dict[str, float], dict[str, float]]:
    firsts, seconds = defaultdict(float), defaultdict(float)
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    return firsts, seconds


def _units(sentences: list[Sentence], made: list[dict[Place, Choice]], layer: Layer) -> list[tuple[str, ...]]:
    """Each annotator's label for each unit: a token or, for phrases and relations, a place that anybody has marked."""
    if layer != "entities":
        return [tuple(_label(own.get(place)) for own in made) for place in set().union(*made)]
    starts = {token.start for sentence in sentences for token in sentence.tokens}
    innermost_last = [sorted(own.items(), key=lambda item: item[0][0] - item[0][1]) for own in made]
    covering = [{at: choice.label for place, choice in own for at in range(*place)} for own in innermost_last]
    return [tuple(own.get(start, NO_LABEL) for own in covering) for start in starts]


def _label(choice: Choice | None) -> str:
    return choice.label if choice else NO_LABEL


class _Tally:
    def __init__(self) -> None:
        self.sentences: set[int] = set()
        self.units: Counter[tuple[str, str]] = Counter()
        self.cells: Counter[tuple[str, str]] = Counter()
        self.found_in: dict[tuple[str, str], dict[int, None]] = defaultdict(dict)
        self.uses: Counter[str] = Counter()
        self.matched: Counter[str] = Counter()
        self.attached = 0

    def add(
        self, sentence_id: int, first: dict[Place, Choice], second: dict[Place, Choice], units: list[tuple[str, ...]]
    ) -> None:
        self.sentences.add(sentence_id)
        self.units.update((unit[0], unit[1]) for unit in units)
        for place in first.keys() | second.keys():
            one, other = first.get(place), second.get(place)
            self.cells[cell := (_label(one), _label(other))] += 1
            if cell[0] != cell[1]:
                self.found_in[cell][sentence_id] = None
            self.uses.update(label for choice in (one, other) if choice for label in choice.labels)
            if one and other and one.head == other.head:
                self.attached += 1
                self.matched += Counter(one.labels) & Counter(other.labels)

    def summary(self, annotators: tuple[str, ...], layer: Layer) -> PairAgreement:
        uses = self.uses.total()
        labels = [
            LabelAgreement(label, count, 2 * self.matched[label] / count, kappa(self._against_the_rest(label)))
            for label, count in self.uses.most_common()
        ]
        return PairAgreement(
            annotators,
            len(self.sentences),
            kappa(self.units),
            2 * self.matched.total() / uses if uses else None,
            2 * self.attached / uses if uses and layer == "dependencies" else None,
            labels,
            [Cell(*cell, count, list(self.found_in.get(cell, ()))) for cell, count in sorted(self.cells.items())],
        )

    def _against_the_rest(self, label: str) -> LabelPairs:
        pairs: Counter[tuple[str, str]] = Counter()
        for unit, count in self.units.items():
            first, second = (label if label in given.split(" + ") else NO_LABEL for given in unit)
            pairs[first, second] += count
        return pairs
