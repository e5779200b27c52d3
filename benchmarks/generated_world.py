"""A made-up world of any size, with the hubs of a real one: a few places and trades hold most people."""

import json
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from hoplens.annotations.formats import write_whole

FACTS_A_PERSON, SENTENCES_A_DOCUMENT = 6, 5
_SYLLABLES = [a + b for a, b in product("bdfghklmnprstvz", ("a", "e", "i", "o", "u", "ar", "en", "il", "on"))]


def name(number: int, kind: int) -> str:
    """Scrambled, so that a file is in no order of names."""
    number, parts = (number * 1_000_003 + kind * 7_777_777_777 + 12_345) % len(_SYLLABLES) ** 5, []
    for _ in range(5):
        number, place = divmod(number, len(_SYLLABLES))
        parts.append(_SYLLABLES[place])
    return f"{parts[0]}{parts[1]} {''.join(parts[2:])}".title() if kind == 0 else "".join(parts).title()


class World:
    def __init__(self, facts: int, sentences: int) -> None:
        self.people, self.documents = facts // FACTS_A_PERSON, sentences // SENTENCES_A_DOCUMENT
        self.towns = [name(number, 1) for number in range(self.people // 50)]
        self.firms = [name(number, 2) for number in range(self.people // 20)]
        self.countries, self.trades = ([name(n, kind) for n in range(200)] for kind in (3, 4))

    def facts_of(self, number: int) -> dict[str, str]:
        chance = random.Random(number)

        def skewed(names: list[str]) -> str:
            return names[int(len(names) ** chance.random()) - 1]  # Zipf's law

        return {
            "place of birth": skewed(self.towns), "nationality": skewed(self.countries), "employer": skewed(self.firms),
            "occupation": skewed(self.trades), "year of birth": str(chance.randrange(1900, 2005)),
            "teacher": name(chance.randrange(self.people), 0),
        }  # fmt: skip

    def write(self, folder: Path) -> tuple[Path, Path]:
        write_whole(facts := folder / "facts.tsv", self._facts())
        write_whole(documents := folder / "documents.jsonl", self._documents())
        return facts, documents

    def questions(self, count: int, seed: int = 0) -> Iterator[tuple[str, str]]:
        """Each with its answer, about people who have a document."""
        chance = random.Random(seed)
        for number in chance.sample(range(min(self.people, self.documents)), count):
            person, own = name(number, 0), self.facts_of(number)
            yield chance.choice((
                (f"Who is the employer of {person}?", own["employer"]),
                (f"Who is the mayor of the place of birth of {person}?", self._mayor(own["place of birth"])),
                (f"What is the occupation of {person}?", own["occupation"]),
                (f"Which instrument does {person} play?", self._instrument(number)),
            ))  # fmt: skip

    def _facts(self) -> Iterator[str]:
        for number in range(self.people):
            person = name(number, 0)
            yield "".join(f"{person}\t{relation}\t{tail}\n" for relation, tail in self.facts_of(number).items())
        yield from (f"{town}\tmayor\t{self._mayor(town)}\n" for town in self.towns)

    def _documents(self) -> Iterator[str]:
        for number in range(self.documents):
            person, own = name(number, 0), self.facts_of(number)
            text = (
                f"{person} was born in {own['place of birth']} in {own['year of birth']}. "
                f"{person} plays the {self._instrument(number)}. "
                f"After some years of study with {own['teacher']}, {person} joined {own['employer']}. "
                f"Friends describe {person} as a patient colleague and a keen walker. "
                f"A collection of letters by {person} is kept in the national library of {own['nationality']}."
            )
            yield json.dumps({"title": person, "text": text}) + "\n"

    def _mayor(self, town: str) -> str:
        return name(random.Random(town).randrange(self.people), 0)

    @staticmethod
    def _instrument(number: int) -> str:
        return ("violin", "piano", "cello", "flute", "harp", "trumpet", "oboe")[number % 7]
