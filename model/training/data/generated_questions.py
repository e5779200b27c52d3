"""Questions made up over many schemas, so that the matcher learns to read relation names and not to recall them."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from torch import Tensor
from torch.nn.functional import normalize

from ....annotations import Hop, Sentence
from ....annotations.tokens import tokenized
from ...network.encoder import Encoder
from .inflection import inverted, participle, plural_noun, plural_verb
from .noun_phrases import mistyped, noun_chain, without_articles
from .path_questions import PathQuestion, find_mention
from .schemas import Schema

ASKING = ("What is {}", "What is {}", "What are {}", "Who is {}", "What's {}", "Name {}", "List {}", "Tell me {}", "{}")
ASKING_HASTILY = (
    "what is {}", "what is {}", "who is {}", "who is {}", "who was {}", "{}", "{}", "{}", "what is the name of {}",
    "name of {}", "what is {} called", "{} is who", "{} is what", "whats {}", "find {}", "do you know {}",
)  # fmt: skip
# Shares of the walks: those that go forwards by nouns; and of their hops, those that repeat the last where they can.
NOUN_WALKS, REPEATS = 0.35, 0.25
CHAINED = 0.55  # of the questions that can be worded as a chain of nouns
Step = tuple[Schema, bool]  # followed backwards if true


class Wording(NamedTuple):
    """The words chosen for one hop. A schema may lack any but `kind`."""

    kind: str  # of the entity reached
    towards: str  # a verb whose subject is that entity
    away: str  # a verb whose subject is the known entity
    noun: str  # for the relation's tail
    inverse: bool  # whether the hop leads away from what `noun` names
    question: str = ""  # a whole one, with a place for the known entity


class QuestionGenerator:
    def __init__(
        self, typed: list[Schema], untyped: list[Schema], entities: Sequence[str], chance: random.Random,
        akin: Callable[[str], Sequence[str]] = lambda _: (),
    ) -> None:  # fmt: skip
        """`akin` gives words of like meaning, which sometimes stand in for a relation's own."""
        self.typed, self.untyped, self.entities, self.chance, self.akin = typed, untyped, entities, chance, akin
        self.pick = chance.choice

    def question(self) -> PathQuestion | None:
        """None when the entity's name does not survive tokenising."""
        topic = self.pick(self.entities)
        steps = self.walk(self.chance.choices((1, 2, 3), (26, 47, 27))[0])
        worded = [self.words(*step) for step in steps]
        phrase, possessive = self.named(topic, steps[0]), self.chance.random() < 0.2
        if all(words.noun and not words.inverse for words in worded[:-1] or worded) and self.chance.random() < CHAINED:
            text = self.ask_by_chain(worded, phrase)
        else:
            for words in worded[:-1]:
                phrase = self.describe(words, phrase, possessive)
            text = self.ask(worded[-1], phrase, possessive)
        if self.chance.random() < 0.06:
            text = without_articles(text, topic)
        if self.chance.random() < 0.03:
            text = mistyped(text, topic, self.chance)
        path = [Hop(schema.key, inverse) for schema, inverse in steps]
        return self.finished(text, topic, path, [words.kind for words in worded])

    def ask_by_chain(self, worded: Sequence[Wording], topic: str) -> str:
        """The last hop is one more noun of the chain, or is asked about it."""
        *leading, last = worded
        nouns = [words.noun for words in leading]
        if last.noun and not last.inverse and self.chance.random() < (0.5 if last.question else 0.7):
            return self.pick(ASKING_HASTILY).format(noun_chain(topic, [*nouns, last.noun], self.chance))
        return self.ask(last, noun_chain(topic, nouns, self.chance), possessive=True)

    def finished(
        self, text: str, topic: str, path: Sequence[Hop], kinds: Sequence[str], others: Sequence[str] = (),
        vague: Sequence[int] = (),
    ) -> PathQuestion | None:  # fmt: skip
        text = " ".join(text.split()).replace(" ,", ",") + self.pick(("?", "?", ""))
        sentence = tokenized(Sentence(text if text.startswith(topic) else text[0].upper() + text[1:]))
        mention, mentions = find_mention(sentence, topic), [find_mention(sentence, other) for other in others]
        found = tuple(tokens for tokens in mentions if tokens)
        return mention and PathQuestion(sentence, mention, (tuple(path),), found, tuple(kinds), tuple(vague))

    def named(self, topic: str, first: Step) -> str:
        kinds = first[0].tail_kinds if first[1] else first[0].head_kinds
        return f"the {self.pick(kinds)} {topic}" if self.chance.random() < 0.08 else topic

    def walk(self, length: int, typed: bool = False) -> list[Step]:
        schemas = self.typed if typed or self.chance.random() < 0.7 else self.untyped
        if not typed and self.chance.random() < NOUN_WALKS:
            return self.noun_walk(length, schemas)
        steps = [(self.pick(schemas), self.chance.random() < (0.65 if typed else 0.4))]
        while len(steps) < length:
            last, inverse = steps[-1]
            repeat = self.pick([(last, not inverse), (last, inverse)][: 1 + (last.head_kinds[0] in last.tail_kinds)])
            steps.append(self.pick(self.leaving(reached(steps[-1]), schemas)) if self.chance.random() < 0.9 else repeat)
        return steps

    def noun_walk(self, length: int, schemas: list[Schema]) -> list[Step]:
        """It keeps to kinds that have relations of their own, so that only the wording tells when the walk is over."""
        named = [schema for schema in schemas if schema.nouns]
        if not named:
            return [(self.pick(schemas), False) for _ in range(length)]
        heads = {kind for schema in named for kind in schema.head_kinds}
        walk: list[Schema] = []
        while len(walk) < length:
            options = [schema for schema in named if not walk or walk[-1].tail_kinds[0] in schema.head_kinds]
            if len(walk) < length - 1:
                options = [schema for schema in options if schema.tail_kinds[0] in heads]
            repeats = walk and walk[-1].tail_kinds[0] in walk[-1].head_kinds and self.chance.random() < REPEATS
            walk.append(walk[-1] if repeats else self.pick(options or named))
        return [(schema, False) for schema in walk]

    def leaving(self, kinds: Sequence[str], schemas: list[Schema]) -> list[Step]:
        forward = [(schema, False) for schema in schemas if kinds[0] in schema.head_kinds]
        backward = [(schema, True) for schema in schemas if kinds[0] in schema.tail_kinds]
        return 3 * forward + backward or [(self.pick(self.untyped), False)]

    def describe(self, words: Wording, known: str, possessive: bool = False) -> str:
        """A noun phrase for what the hop reaches from `known`."""
        kind, towards, away, noun, inverse, _ = words
        that = self.pick(("that", "that", "which", "who" if kind.startswith("person") else "that"))
        forms = []
        if noun and inverse:
            forms += [
                f"the {kind} whose {noun} is {known}", f"the {kind} with {noun} {known}",
                f"the {kind} {that} has {noun} {known}", f"the {kind} {that} has {known} as its {noun}",
                f"the {kind} with the {noun} {known}", f"the {kind} where {known} is the {noun}",
                f"the {kind} {that} uses the {noun} {known}",
            ]  # fmt: skip
        elif noun:
            forms += 4 * [f"the {noun} of {known}"] + [f"the {noun} {self.pick(('for', 'in'))} {known}"]
            forms += (20 if possessive else 2) * [f"{known}'s {noun}"] if not known.startswith("the ") else []
        if towards:
            forms += 3 * [f"the {kind} {that} {towards} {known}"]
            forms += 2 * [f"the {kind} {participle(towards)} {known}"] if participle(towards) else []
        if away:
            forms += [f"the {kind} {that} {known} {away}", f"the {kind} {known} {away}"]
            if away.endswith((" in", " at")):
                forms += 2 * [f"the {kind} where {known} {away[:-3]}"]
        return self.pick(forms)

    def ask(self, words: Wording, known: str, possessive: bool = False) -> str:
        kind, towards, away, noun, inverse, question = words
        if question and self.chance.random() < 0.4:
            return question.format(known)
        which = self.pick(("which", "what"))
        asked = "who" if kind.startswith("person") else f"{which} {kind}"
        forms = 4 * [self.pick(ASKING).format(self.describe(words, known, possessive))]
        forms.append(f"what is the name of {self.describe(words, known, possessive)}")
        if towards:
            forms += 3 * [f"{asked} {towards} {known}"]
        if away:
            forms += [f"{known} {away} {asked}", f"{asked} {inverted(away, known)}"]
            if away.endswith((" in", " at", " on")):
                adverb = "when" if kind.startswith(("year", "date")) else "where"
                forms += [] if inverse else 2 * [f"{adverb} {inverted(away[:-3], known)}"]
                forms += [f"{away[-2:]} {which} {kind} {inverted(away[:-3], known)}"]
        if noun and inverse:
            forms += [f"{asked} has the {noun} {known}", f"{asked} has {known} as its {noun}"]
            forms += [f"{known} is the {noun} of {asked}", f"{asked} uses {known} as its {noun}"]
            forms += [f"whose {noun} is {known}", f"{asked} is {known} the {noun} of"]
        elif noun:
            verb = self.pick(("have", "have", "use"))
            forms += [f"{which} {noun} does {known} {verb}"]
            forms += [f"{which} {noun} is {known}"] * (asked != "who")
            if away.startswith(("is ", "lies ")) and away.endswith(" in"):
                forms += 3 * [f"in {which} {noun} is {known}", f"{which} {noun} is {known} in"]
            forms += [f"{which} {noun} is used in {known}", f"what is the {noun} used in {known}"] * (verb == "use")
        return self.pick(forms)

    def words(self, schema: Schema, inverse: bool, plural_share: float = 0.2) -> Wording:
        towards, away = (schema.head_verbs, schema.tail_verbs) if inverse else (schema.tail_verbs, schema.head_verbs)
        kind, towards, away, noun = (
            self.pick(words or [""]) for words in (reached((schema, inverse)), towards, away, schema.nouns)
        )
        question = "" if inverse else self.pick(schema.questions or [""])
        if inverse and schema.head_nouns and self.chance.random() < 0.4:
            noun, inverse = self.pick(schema.head_nouns), False
        if self.chance.random() < 0.12:
            noun = self.pick(self.akin(noun) or [noun])
        if self.chance.random() < plural_share:
            kind, towards, noun = plural_noun(kind), plural_verb(towards), noun if inverse else plural_noun(noun)
        return Wording(kind, towards, away, noun, inverse, question)


@lru_cache(maxsize=1)
def _unit_embeddings(encoder: Encoder) -> Tensor:
    return normalize(encoder.transformer.get_input_embeddings().weight, dim=1)


def akin_words(encoder: Encoder, word: str) -> list[str]:
    """A word's nearest neighbours in the pretrained embeddings, which training leaves as they are."""
    pieces, embeddings = encoder.pieces.of_word(word), _unit_embeddings(encoder)
    if len(pieces) > 1 or not word:
        return []
    nearest = (embeddings @ embeddings[pieces[0]]).topk(6).indices.tolist()
    words = (encoder.pieces.tokenizer.decode([piece]).strip() for piece in nearest)
    return [other for other in words if other.isascii() and other.isalpha() and other[:4] != word[:4]]


def reached(step: Step) -> Sequence[str]:
    return step[0].head_kinds if step[1] else step[0].tail_kinds
