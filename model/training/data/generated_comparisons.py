"""Questions made up to compare two documents' subjects. Public sets hold too few to learn which year is earlier."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ....annotations import Document, Question, SentenceReference
from ....annotations.knowledge import bare_title
from .inflection import plural_noun

_YEAR = r"(1[2-9]\d\d|20[012]\d)"
_DATED = {
    "born": re.compile(rf"^[^()]*\([^()]*?(?:\bborn [^()]*?{_YEAR}|{_YEAR}[^()]* [–-] [^()]*\d{{4}}\s?\) was)"),
    "died": re.compile(rf"^[^()]*\([^()]*\d{{4}}[^()]* [–-] [^()]*?{_YEAR}\s?\) was"),
    "released": re.compile(rf"\bis an? {_YEAR} |\breleased (?:in|on) [\w, ]{{0,15}}{_YEAR}"),
    **{
        verb: re.compile(rf"\b{verb} (?:in|on) [\w, ]{{0,15}}{_YEAR}", re.IGNORECASE)
        for verb in ("founded", "established", "formed", "opened", "built", "published", "completed")
    },
}
_DESCRIBED = re.compile(
    r"\b(?:is|was) an? (?:\d{4} )?([A-Z][a-z]+ )?(?:[a-z-]+ ){0,3}?([a-z]{3,})"
    r"(?=[,.]| (?:who|that|which|in|from|of|by|and|for|on|with|known|best|[a-z]+ed)\b)"
)
EARLIER, LATER = ("first", "first", "earlier"), ("later", "last", "more recently")
LEAST_ALIKE = 8  # documents that share a noun or an origin, for it to be asked about


class Subject(NamedTuple):
    document: Document
    position: int  # of the sentence that tells
    value: str


class ComparisonGenerator:
    def __init__(self, documents: Iterable[Document]) -> None:
        self.dated, self.nouns, self.origins = (defaultdict[str, list[Subject]](list) for _ in range(3))
        vocabulary = set()
        for document in documents:
            opening = document.sentences[:3]
            vocabulary.update(document.text.split())
            for event, pattern in _DATED.items():
                for position, sentence in enumerate(opening[:1] if event in ("born", "died") else opening):
                    if found := pattern.search(sentence):
                        self.dated[event].append(Subject(document, position, found[found.lastindex or 0]))
                        break
            if opening and (found := _DESCRIBED.search(opening[0])):
                self.nouns[found[2]].append(Subject(document, 0, found[2]))
                if found[1] and found[1].endswith(("an ", "sh ", "ese ", "ch ")):
                    self.origins[found[1]].append(Subject(document, 0, found[1].strip()))
        for word in [word for word in self.nouns if plural_noun(word) not in vocabulary]:
            del self.nouns[word]  # it is no noun
        for groups in (self.dated, self.nouns, self.origins):
            for value in [value for value, group in groups.items() if len(group) < LEAST_ALIKE]:
                del groups[value]

    def questions(self, count: int, chance: random.Random) -> list[Question]:
        """At most `count`, as some draws give nothing to ask."""
        made = (self._by_date(chance) if number % 5 < 3 else self._by_kind(chance) for number in range(count))
        return list(filter(None, made))

    def _by_date(self, chance: random.Random) -> Question | None:
        if not self.dated:
            return None
        (event,) = chance.choices(list(self.dated), [len(group) ** 0.7 for group in self.dated.values()])
        first, *rivals = chance.sample(self.dated[event], chance.choice((2, 3, 6)))
        second = min(rivals, key=lambda rival: abs(int(rival.value) - int(first.value)) or 1000)
        if first.value == second.value:
            return None
        a, b, asks_earlier = _name(first), _name(second), chance.random() < 0.6
        word, verb = chance.choice(EARLIER if asks_earlier else LATER), event if event == "died" else f"was {event}"
        who, than = "Who" if event in ("born", "died") else "Which", "before" if asks_earlier else "after"
        forms = [f"{who} {verb} {word}, {a} or {b}?", f"Between {a} and {b}, {who.lower()} {verb} {word}?"]
        if event == "released":
            forms.append(f"Which came out {word}, {a} or {b}?")
        if event != "died":
            age = "older" if asks_earlier else "younger" if event == "born" else "newer"
            forms += [f"{who} is {age}, {a} or {b}?", f"Was {a} or {b} {event} {word}?"]
        first_wins = (first.value < second.value) == asks_earlier
        if chance.random() < 0.1:
            text = f"Did {a} die {than} {b}?" if event == "died" else f"Was {a} {event} {than} {b}?"
            return _about(text, "yes" if first_wins else "no", first, second)
        return _about(chance.choice(forms), a if first_wins else b, first, second)

    def _by_kind(self, chance: random.Random) -> Question | None:
        by_origin = chance.random() < 0.4
        groups = list((self.origins if by_origin else self.nouns).values())
        if not groups:
            return None
        own, other = chance.choices(groups, [len(group) ** 0.5 for group in groups], k=2)
        first, second = chance.choice(own), chance.choice(own if chance.random() < 0.5 else other)
        value, alike = first.value, first.value in second.document.sentences[0]
        if first.document == second.document or alike != (value == second.value):
            return None
        a, b = chance.sample([_name(first), _name(second)], 2)
        both, one = (value, value) if by_origin else (plural_noun(value), f"a {value}")
        forms = [f"Are {a} and {b} both {both}?", f"Were both {a} and {b} {both}?"]
        if by_origin:
            forms += [f"Do {a} and {b} share a nationality?", f"Are {a} and {b} from the same country?"]
        if chance.random() < 0.7:
            return _about(chance.choice(forms), "yes" if alike else "no", first, second)
        if alike:
            return _about(f"What {'nationality ' * by_origin}are both {a} and {b}?", value, first, second)
        return _about(f"Which is {one}, {a} or {b}?", _name(first), first, second)


def _name(subject: Subject) -> str:
    return bare_title(subject.document.title)


def _about(text: str, answer: str, *subjects: Subject) -> Question:
    cited = tuple(SentenceReference(subject.document.title, subject.position) for subject in subjects)
    return Question(text, answers=(answer,), evidence_sentences=cited, context=tuple(s.document for s in subjects))
