"""Questions made up about a user's own knowledge base: its relations, chained as its facts chain them."""

import random
from collections.abc import Callable, Sequence

from ....annotations import Hop, HoplensError
from ...knowledge import Knowledge
from ...relation_names import name_words
from ...views.flattened import Flattened
from .generated_questions import QuestionGenerator, Step
from .path_questions import MAX_HOPS
from .schemas import ANY_KIND, PREPOSITIONS, Schema, Vocabulary

WALKS = 1500
BRANCHES = 20  # facts of one hop, among which a walk picks
NAMES = ("Avel", "Imre Sol", "Tarn Bridge", "Marn", "Ostra Vale")  # the matcher sees a mask in their place


def sampled_walks(knowledge: Knowledge, entities: Sequence[str], chance: random.Random) -> list[tuple[Hop, ...]]:
    """Random walks, and each of their beginnings."""
    flat, walks = Flattened(knowledge), []
    for entity in chance.choices(entities, k=WALKS) if entities else ():
        walk: tuple[Hop, ...] = ()
        while len(walk) < MAX_HOPS and (hops := flat.hops_from([entity])):
            hop = chance.choice(hops)
            if not (facts := flat.follow([entity], hop, BRANCHES)):
                break
            walk, entity = (*walk, hop), hop.ends(chance.choice(facts))[1]
            walks.append(walk)
    if not walks:
        raise HoplensError("The project has no facts to make questions from. Import some first.")
    return walks


class OwnQuestionGenerator(QuestionGenerator):
    def __init__(
        self, walks: Sequence[tuple[Hop, ...]], written: list[Schema], chance: random.Random,
        akin: Callable[[str], Sequence[str]],
    ) -> None:  # fmt: skip
        super().__init__([], [], NAMES, chance)
        self._walks = {n: [walk for walk in walks if len(walk) == n] or walks for n in range(1, MAX_HOPS + 1)}
        wordings = {hop.relation: _words(hop.relation) for walk in walks for hop in walk}
        known = {_words(name): schema for schema in written for name in schema.names}
        taken = {word for words in wordings.values() for word in words.split()}

        def schema(relation: str, words: str) -> Schema:
            found = known.get(words) or _plain_schema(words, [other for other in akin(words) if other not in taken])
            return found._replace(names=[relation])

        self.schemas = {relation: schema(relation, words) for relation, words in wordings.items()}
        self.vocabulary = Vocabulary({schema.key: [Hop(name)] for name, schema in self.schemas.items()})

    def walk(self, length: int, typed: bool = False) -> list[Step]:
        return [(self.schemas[hop.relation], hop.inverse) for hop in self.pick(self._walks[length])]


def _words(relation: str) -> str:
    return " ".join(name_words(relation, typed=False)).lower()


def _plain_schema(words: str, akin: Sequence[str]) -> Schema:
    """From a name alone: "works at" and "part of" read as verbs, and the rest as nouns."""
    first, last = words.partition(" ")[0], words.rpartition(" ")[2]
    if last in PREPOSITIONS:
        return Schema(ANY_KIND, ANY_KIND, [words], [], [words if first.endswith("s") else f"is {words}"], [])
    noun = words.removeprefix("has ")
    return Schema(ANY_KIND, ANY_KIND, [words], [*[noun] * max(1, len(akin)), *akin], [], [])
