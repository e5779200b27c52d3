"""The labels that a project offers for each layer, with their colours, keys and guidelines."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from .errors import HoplensError
from .labels import CONSTITUENT_LABELS, DEPENDENCY_LABELS, ENTITY_LABELS, POS_TAGS, RELATION_LABELS
from .sentence import Layer, Record

PALETTE = {
    "purple": "#9657e0", "blue": "#2f7de1", "green": "#1e9e57", "pink": "#dc4a96", "teal": "#0d9ba8",
    "brown": "#a9713f", "olive": "#8f9413", "red": "#e04545", "indigo": "#5f66e3", "orange": "#e8710a",
    "grey": "#7b8494",
}  # fmt: skip

# Name: (key, guideline)
_DEFAULT_HELP: dict[Layer, dict[str, tuple[str, str]]] = {
    "entities": {
        "PER": ("p", "A person, real or fictional"),
        "ORG": ("o", "A company, institution, team or band"),
        "LOC": ("l", "A country, town, region, river or building"),
        "TIME": ("t", "A date, time or period"),
        "NUM": ("n", "A number, amount or measure"),
        "MISC": ("m", "Any other name: a work, event, language or product"),
    },
    "pos": {
        "ADJ": ("j", "Adjective: big, first, French"),
        "ADP": ("i", "Preposition or postposition: in, to, during"),
        "ADV": ("r", "Adverb: very, well, where"),
        "AUX": ("a", "Auxiliary or copula: is, has, will"),
        "CCONJ": ("c", "Coordinating conjunction: and, or, but"),
        "DET": ("d", "Determiner: the, a, which"),
        "INTJ": ("h", "Interjection: hello, ouch"),
        "NOUN": ("n", "Common noun: river, currency"),
        "NUM": ("m", "Numeral: 7, seven"),
        "PART": ("t", "Particle: not, 's, the to of an infinitive"),
        "PRON": ("o", "Pronoun: she, who, something"),
        "PROPN": ("p", "Proper noun: Oslo, Ada"),
        "PUNCT": ("u", "Punctuation"),
        "SCONJ": ("s", "Subordinating conjunction: if, that, while"),
        "SYM": ("y", "Symbol: $, %, an emoji"),
        "VERB": ("v", "Verb: run, borders"),
        "X": ("x", "Anything else"),
    },
    "dependencies": {
        "nsubj": ("s", "Nominal subject"),
        "obj": ("o", "Object"),
        "obl": ("b", "Nominal that modifies a verb, adjective or adverb"),
        "nmod": ("n", "Nominal that modifies a noun"),
        "amod": ("a", "Adjective that modifies a noun"),
        "advmod": ("v", "Adverb that modifies a word"),
        "det": ("d", "Determiner"),
        "case": ("c", "Preposition or other case marker"),
        "compound": ("m", "Part of a compound"),
        "conj": ("j", "Later member of a coordination"),
        "aux": ("x", "Auxiliary"),
        "punct": ("u", "Punctuation"),
    },
    "constituents": {
        "S": ("s", "Clause"),
        "SBAR": ("b", "Subordinate clause"),
        "NP": ("n", "Noun phrase"),
        "VP": ("v", "Verb phrase"),
        "PP": ("p", "Prepositional phrase"),
        "ADJP": ("j", "Adjective phrase"),
        "ADVP": ("r", "Adverb phrase"),
        "WHNP": ("w", "Noun phrase with a question word"),
    },
    "relations": {
        "is": ("1", "The head is the tail, or a kind of it"),
        "have": ("2", "The head has or holds the tail"),
        "use": ("3", "The head uses the tail"),
    },
}
_DEFAULT_NAMES: dict[Layer, tuple[str, ...]] = {
    "entities": ENTITY_LABELS,
    "pos": POS_TAGS,
    "dependencies": DEPENDENCY_LABELS,
    "constituents": CONSTITUENT_LABELS,
    "relations": RELATION_LABELS,
}


class Label(Record, frozen=True):
    name: str
    colour: str
    key: str = ""
    guideline: str = ""
    former_names: tuple[str, ...] = ()  # a model trained before a rename still suggests these


LabelSet = tuple[Label, ...]


@cache
def default_label_set(layer: Layer) -> LabelSet:
    plain = extended((), _DEFAULT_NAMES[layer])
    return tuple(Label(label.name, label.colour, *_DEFAULT_HELP[layer].get(label.name, ("", ""))) for label in plain)


def extended(labels: LabelSet, names: Iterable[str]) -> LabelSet:
    """`labels`, then a label for each name that it lacks."""
    known = {label.name for label in labels}
    fresh = [name for name in dict.fromkeys(names) if name not in known]
    colours = list(PALETTE.values())
    return labels + tuple(Label(name, colours[n % len(colours)]) for n, name in enumerate(fresh, len(labels)))


def check_label_set(labels: LabelSet) -> None:
    """Reports every problem at once."""
    names = Counter(label.name for label in labels)
    keys = Counter(label.key for label in labels if label.key)
    problems = [f"Two labels are named {name!r}." for name, uses in names.items() if uses > 1]
    problems += [f"Two labels have the key {key!r}." for key, uses in keys.items() if uses > 1]
    for label in labels:
        if not label.name.strip():
            problems.append("A label has no name.")
        if not re.fullmatch(r"[a-z0-9]?", label.key):
            problems.append(f"{label.name!r} has the key {label.key!r}. Use one small letter or digit.")
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", label.colour):
            problems.append(f"{label.name!r} has the colour {label.colour!r}. Write it like #2f7de1.")
    if problems:
        raise HoplensError(" ".join(problems))
