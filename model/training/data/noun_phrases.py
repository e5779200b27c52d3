"""Chains of nouns, and the short cuts of people who type in haste."""

import random
import re
from collections.abc import Sequence


def noun_chain(topic: str, nouns: Sequence[str], chance: random.Random) -> str:
    """The first nouns follow the topic and the rest go before it: "the C of B of X's A"."""
    owned = chance.choice((0, len(nouns), chance.randint(0, len(nouns))))
    clitic = chance.choices(("'s", "’s", ""), (85, 7, 8))[0]  # none, as in a search box
    phrase = topic
    for noun in nouns[:owned]:
        is_plural = phrase != topic and phrase.endswith("s") and not phrase.endswith("ss")
        phrase = f"{phrase}{clitic[:1] if is_plural else clitic} {noun}"
    inner, outer = chance.choices((("the ", "the "), ("", "the "), ("", "")), (45, 30, 25))[0]
    for place, noun in enumerate(nouns[owned:], owned + 1):
        phrase = f"{outer if place == len(nouns) else inner}{noun} of {phrase}"
    return phrase


def without_articles(text: str, topic: str) -> str:
    return topic.join(re.sub(r"\b(the|an?) ", "", part) for part in text.split(topic))


def mistyped(text: str, topic: str, chance: random.Random) -> str:
    """A letter of one long word is lost or changes places with the next. The topic is spared."""
    start = text.find(topic)
    words = [
        word for word in re.finditer("[a-z]{6,}", text) if not start - len(word[0]) < word.start() < start + len(topic)
    ]
    if not words:
        return text
    word = chance.choice(words)
    place = chance.randrange(word.start() + 2, word.end() - 1)
    return text[:place] + text[place + 1] + chance.choice(("", text[place])) + text[place + 2 :]
