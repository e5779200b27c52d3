"""The relations and attributes that questions are made up about. Both tables are model-written.

Wikidata's property names add variety, without kinds or paraphrases.
"""

import csv
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ....annotations import Hop
from ....annotations.labels import COMPARATIVE, SUPERLATIVE
from ...operators import Tails
from .inflection import degrees

ANY_KIND = ("place", "person", "thing", "one", "group", "area", "region", "item", "organisation", "work", "entity")
PREPOSITIONS = frozenset(("of", "by", "in", "to", "on", "at", "for", "from", "with", "after", "under", "as"))
KIND_OF = "kind of"  # the key of the relation from a thing to its class
KIND_OF_NAMES = ("instance of", "type", "is a", "class", "category", "kind", "rdf:type", "entity_type")


class Schema(NamedTuple):
    head_kinds: Sequence[str]
    tail_kinds: Sequence[str]
    names: Sequence[str]
    nouns: Sequence[str]
    head_verbs: Sequence[str]
    tail_verbs: Sequence[str]
    head_nouns: Sequence[str] = ()  # what the head is to the tail: a teacher's "pupil"
    questions: Sequence[str] = ()  # whole ones, in which no one word names the relation: "what does {} do"

    @property
    def key(self) -> str:
        return f"{self.head_kinds[0]}:{self.names[0]}"

    @property
    def spellings(self) -> list[Hop]:
        verbs = [Hop(verb.removeprefix("was ").removeprefix("is ")) for verb in self.head_verbs[:1]]
        plain = [Hop(name) for name in (*self.names, *self.names, *self.nouns[:4])]
        plain += [Hop(kind) for kind in self.tail_kinds[:2] if "person" not in self.tail_kinds]  # as columns are named
        return plain + verbs + [Hop(verb, True) for verb in self.tail_verbs[:1]]


class Attribute(NamedTuple):
    """A relation whose tail is a number or, where it has `events`, a date."""

    kinds: Sequence[str]
    names: Sequence[str]
    nouns: Sequence[str]
    much: Sequence[str]
    little: Sequence[str]
    units: Sequence[str]
    events: Sequence[str]

    @property
    def key(self) -> str:
        return f"{self.kinds[0]}={self.names[0]}"


def written_schemas() -> list[Schema]:
    return [Schema(*row) for row in _rows("schemas.tsv")]


def written_attributes() -> list[Attribute]:
    return [Attribute(*row) for row in _rows("attributes.tsv")]


def degree_words(attributes: Iterable[Attribute]) -> dict[str, str]:
    """The feature of each one-word comparative and superlative of the attributes' adjectives."""
    adjectives = (adjective for attribute in attributes for adjective in (*attribute.much, *attribute.little))
    forms = (zip(degrees(adjective), (COMPARATIVE, SUPERLATIVE), strict=True) for adjective in adjectives)
    return {word: feature for pairs in forms for word, feature in pairs if " " not in word}


def schemas_from_names(names: Sequence[str]) -> Iterator[Schema]:
    for name in names:
        words = name.split()
        if name == "None" or len(words) > 4 or not all(word.isalpha() for word in words):
            continue
        if words[-1] in PREPOSITIONS:
            yield Schema(ANY_KIND, ANY_KIND, [name], [], [f"is {name}"], [])
        else:
            yield Schema(ANY_KIND, ANY_KIND, [name], [name.removeprefix("has ")], [], [])


def _rows(name: str) -> list[list[list[str]]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    return [[cell.split(";") if cell else [] for cell in (*row, *[""] * (len(header) - len(row)))] for row in rows]


class Vocabulary(NamedTuple):
    """What training knows of the relations in its questions, by their keys."""

    spellings: Mapping[str, Sequence[Hop]] = {}  # the names that one could have; an inverse name reads backwards
    tails: Mapping[str, Tails] = {}  # of those that lead to no entities

    @classmethod
    def of(cls, typed: Sequence[Schema], untyped: Sequence[Schema], attributes: Sequence[Attribute]) -> Self:
        spellings = {schema.key: schema.spellings for schema in (*typed, *untyped)}
        spellings |= {schema.names[0]: schema.spellings for schema in typed if "_" in schema.names[0]}  # MetaQA's
        spellings |= {attribute.key: [Hop(name) for name in attribute.names] for attribute in attributes}
        spellings[KIND_OF] = [Hop(name) for name in KIND_OF_NAMES]
        return cls(spellings, {attribute.key: "dates" if attribute.events else "numbers" for attribute in attributes})

    def spelled(self, hops: Iterable[Hop], chance: random.Random) -> Callable[[Hop], Hop]:
        """Gives each relation one name, as a knowledge base would."""
        keys = dict.fromkeys(hop.relation for hop in hops)
        names = {key: chance.choice(self.spellings.get(key) or [Hop(key)]) for key in keys}
        return lambda hop: Hop(names[hop.relation].relation, hop.inverse != names[hop.relation].inverse, hop.operator)
