"""Questions made up over many schemas, so that the matcher learns to read relation names and not to recall them.

`schemas.tsv` is model-written. Wikidata's property names add variety, without kinds or paraphrases.
"""

import csv
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ....annotations import Hop, Sentence
from ....annotations.tokens import tokenized
from .path_questions import PathQuestion, find_mention

ANY_KIND = ("place", "person", "thing", "one", "group", "area", "region", "item", "organisation", "work", "entity")
PREPOSITIONS = frozenset(("of", "by", "in", "to", "on", "at", "for", "from", "with", "after", "under", "as"))
ASKING = ("What is {}", "What is {}", "What are {}", "Who is {}", "What's {}", "Name {}", "List {}", "Tell me {}", "{}")
IRREGULAR_PLURALS = {"is": "are", "was": "were", "has": "have", "goes": "go"}


class Wording(NamedTuple):
    """The words chosen for one hop. A schema may lack any but `kind`."""

    kind: str  # of the entity reached
    towards: str  # a verb whose subject is that entity
    away: str  # a verb whose subject is the known entity
    noun: str  # for the relation's tail
    inverse: bool


class Schema(NamedTuple):
    head_kinds: Sequence[str]
    tail_kinds: Sequence[str]
    names: Sequence[str]
    nouns: Sequence[str]
    head_verbs: Sequence[str]
    tail_verbs: Sequence[str]

    @property
    def key(self) -> str:
        return f"{self.head_kinds[0]}:{self.names[0]}"

    @property
    def spellings(self) -> list[Hop]:
        verbs = [Hop(verb.removeprefix("was ").removeprefix("is ")) for verb in self.head_verbs[:1]]
        return 2 * [Hop(name) for name in self.names] + verbs + [Hop(verb, True) for verb in self.tail_verbs[:1]]


def written_schemas() -> list[Schema]:
    with Path(__file__).with_name("schemas.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return [Schema(*(cell.split(";") if cell else [] for cell in row)) for row in rows]


def schemas_from_names(names: Sequence[str]) -> Iterator[Schema]:
    for name in names:
        words = name.split()
        if name == "None" or len(words) > 4 or not all(word.isalpha() for word in words):
            continue
        if words[-1] in PREPOSITIONS:
            yield Schema(ANY_KIND, ANY_KIND, [name], [], [f"is {name}"], [])
        else:
            yield Schema(ANY_KIND, ANY_KIND, [name], [name.removeprefix("has ")], [], [])


class QuestionGenerator:
    def __init__(
        self, typed: list[Schema], untyped: list[Schema], entities: Sequence[str], chance: random.Random
    ) -> None:
        self.typed, self.untyped, self.entities, self.chance = typed, untyped, entities, chance

    def question(self) -> PathQuestion | None:
        """None when the entity's name does not survive tokenising."""
        topic, other = self.chance.sample(self.entities, 2)
        steps = self._walk(self.chance.choices((1, 2, 3), (32, 48, 20))[0])
        schema, inverse = steps[0]
        kind = self.chance.choice(schema.tail_kinds if inverse else schema.head_kinds)
        phrase = f"the {kind} {topic}" if self.chance.random() < 0.08 else topic
        worded = [self._words(*step) for step in steps]
        for words in worded[:-1]:
            phrase = self._describe(words, phrase)
        text = self._ask(worded[-1], phrase, other) + self.chance.choice(("?", "?", ""))
        sentence = tokenized(Sentence(text[0].upper() + text[1:] if not text.startswith(topic) else text))
        mention, other_mention = find_mention(sentence, topic), find_mention(sentence, other)
        path = tuple(Hop(schema.key, inverse) for schema, inverse in steps)
        others, kinds = (other_mention,) if other_mention else (), tuple(words.kind for words in worded)
        return PathQuestion(sentence, mention, (path,), others, kinds) if mention else None

    def _walk(self, length: int) -> list[tuple[Schema, bool]]:
        schemas = self.typed if self.chance.random() < 0.65 else self.untyped
        steps = [(self.chance.choice(schemas), self.chance.random() < 0.45)]
        while len(steps) < length:
            last, inverse = steps[-1]
            onward = self._leaving(last.head_kinds if inverse else last.tail_kinds, schemas)
            steps.append(self.chance.choice(onward) if self.chance.random() < 0.93 else (last, not inverse))
        return steps

    def _leaving(self, kinds: Sequence[str], schemas: list[Schema]) -> list[tuple[Schema, bool]]:
        forward = [(schema, False) for schema in schemas if kinds[0] in schema.head_kinds]
        return 3 * forward + [(schema, True) for schema in schemas if kinds[0] in schema.tail_kinds] or [
            (self.chance.choice(self.untyped), False)
        ]

    def _describe(self, words: Wording, known: str) -> str:
        """A noun phrase for what the hop reaches from `known`."""
        kind, towards, away, noun, inverse = words
        that = self.chance.choice(("that", "that", "which", "who" if kind.startswith("person") else "that"))
        forms = []
        if noun and inverse:
            forms += [
                f"the {kind} whose {noun} is {known}", f"the {kind} with {noun} {known}",
                f"the {kind} {that} has {noun} {known}", f"the {kind} {that} has {known} as its {noun}",
                f"the {kind} with the {noun} {known}", f"the {kind} where {known} is the {noun}",
                f"the {kind} {that} uses the {noun} {known}",
            ]  # fmt: skip
        elif noun:
            forms += 4 * [f"the {noun} of {known}"] + [f"the {noun} {self.chance.choice(('for', 'in'))} {known}"]
            forms += 3 * [f"{known}'s {noun}"] if not known.startswith("the ") else []
        if towards:
            forms += 3 * [f"the {kind} {that} {towards} {known}"]
            forms += 2 * [f"the {kind} {_participle(towards)} {known}"] if _participle(towards) else []
        if away:
            forms += [f"the {kind} {that} {known} {away}", f"the {kind} {known} {away}"]
            if away.endswith((" in", " at")):
                forms += 2 * [f"the {kind} where {known} {away[:-3]}"]
        return self.chance.choice(forms)

    def _ask(self, words: Wording, known: str, other: str) -> str:
        kind, towards, away, noun, inverse = words
        which = self.chance.choice(("which", "what"))
        asked = "who" if kind.startswith("person") else f"{which} {kind}"
        forms = 3 * [self.chance.choice(ASKING).format(self._describe(words, known))]
        if towards:
            forms += 3 * [f"{asked} {towards} {known}"]
        if away:
            forms += [f"{known} {away} {asked}", f"{asked} {_inverted(away, known)}"]
            if away.endswith((" in", " at", " on")):
                adverb = "when" if kind.startswith(("year", "date")) else "where"
                forms += [] if inverse else 2 * [f"{adverb} {_inverted(away[:-3], known)}"]
                forms += [f"{away[-2:]} {which} {kind} {_inverted(away[:-3], known)}"]
        if noun and inverse:
            forms += [f"{asked} has the {noun} {known}", f"{asked} has {known} as its {noun}"]
            forms += [f"{known} is the {noun} of {asked}", f"{asked} uses {known} as its {noun}"]
        elif noun:
            verb = self.chance.choice(("have", "have", "use"))
            forms += [f"{which} {noun} does {known} {verb}", f"{which} {noun} is used in {known}"][
                : 1 + (verb == "use")
            ]
            forms += [f"what is the {noun} used in {known}"] if verb == "use" and not towards else []
        text = self.chance.choice(forms)
        if towards and text.startswith(asked) and self.chance.random() < 0.25:
            also, backwards = self.chance.choice(self._leaving([kind], self.typed))
            if verb := self._words(also, backwards).towards:
                return f"{text} and {verb} {other}"
        return text

    def _words(self, schema: Schema, inverse: bool) -> Wording:
        kinds, towards, away = (
            (schema.head_kinds, schema.head_verbs, schema.tail_verbs)
            if inverse
            else (schema.tail_kinds, schema.tail_verbs, schema.head_verbs)
        )
        kind, towards, away, noun = (
            self.chance.choice(words or [""]) for words in (kinds, towards, away, schema.nouns)
        )
        said = self._sometimes_plural(kind)
        return Wording(said, towards if said == kind else _plural(towards), away, self._sometimes_plural(noun), inverse)

    def _sometimes_plural(self, noun: str) -> str:
        if not noun or noun.endswith("s") or self.chance.random() < 0.8:
            return noun
        return noun[:-1] + "ies" if noun.endswith("y") and noun[-2] not in "aeou" else noun + "s"


def _participle(verb: str) -> str:
    """As in "films *made by*" and "firms *supplying*". A past tense has none."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was", "are", "were"):
        return rest
    return f"{_plural(first).removesuffix('e')}ing {rest}".rstrip() if first.endswith("s") else ""


def _plural(verb: str) -> str:
    first, _, rest = verb.partition(" ")
    regular = re.sub(r"(?<=ss|ch)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", first))
    return f"{IRREGULAR_PLURALS.get(first, regular)} {rest}".rstrip()


def _inverted(verb: str, subject: str) -> str:
    """Question order. A past tense keeps its form, which costs the matcher nothing."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was"):
        return f"{first} {subject} {rest}".rstrip()
    return f"{'does' if first.endswith('s') else 'did'} {subject} {_plural(first)} {rest}".rstrip()
