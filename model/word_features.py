"""What the heads are told about words, besides the encoder's vectors."""

from collections.abc import Sequence

import numpy as np

from ..annotations import Sentence, TokenRange

SHAPES = 7
# In spans between them. They keep the pairs of a long sentence linear in its length.
MAX_PAIR_DISTANCE, MAX_ENTITY_PAIR_DISTANCE = 5, 16
QUESTION_WORDS = frozenset(("what", "which", "who", "whom", "whose", "where", "when", "why", "how"))
AUXILIARIES = frozenset(("is", "are", "was", "were", "do", "does", "did", "has", "have", "had", "can"))


def shapes(words: Sequence[str]) -> np.ndarray:
    """Letter case, which an uncased encoder cannot see. Shape 0 is the start token's."""
    caseless = all(word == word.lower() for word in words[1:])

    def shape(word: str) -> int:
        if word[0].isupper():
            return 1 if word.isupper() and len(word) > 1 else 2
        if word[0].isalpha():
            return 3 if caseless else 4  # lower case says little where nothing is capitalised
        return 5 if word[0].isdigit() else 6

    return np.array([0, *map(shape, words)])


def relation_ends(sentence: Sentence) -> list[TokenRange]:
    """What a relation may join: the entities, and outside them each run of nouns or of proper nouns."""
    ends = {entity.range for entity in sentence.entities}
    taken = {index for start, end in ends for index in range(start, end)}
    tags = [None if index in taken else token.pos for index, token in enumerate(sentence.tokens)]
    start = 0
    for index, tag in enumerate([*tags, "end"]):
        if index and tag != tags[start]:
            if tags[start] in ("NOUN", "PROPN"):
                ends.add((start, index))
            start = index
    return sorted(ends)


def relation_candidates(sentence: Sentence, entity_labels: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The ends, each as its start, end and kind; and the pairs of ends that are near enough to be related.

    Kind 0 is a common noun, 1 an entity of an unknown type, and the rest follow `entity_labels`.
    """
    kinds = {label: 2 + place for place, label in enumerate(entity_labels)}
    kind_at = {entity.range: kinds.get(entity.label, 1) for entity in sentence.entities}
    ends = np.array([(*end, kind_at.get(end, 0)) for end in relation_ends(sentence)], np.int64).reshape(-1, 3)
    places, is_entity = np.arange(len(ends)), ends[:, 2] > 0
    among_entities = is_entity.cumsum()
    near = abs(places[:, None] - places) <= MAX_PAIR_DISTANCE
    near |= is_entity[:, None] & is_entity & (abs(among_entities[:, None] - among_entities) <= MAX_ENTITY_PAIR_DISTANCE)
    return ends, np.argwhere(near & (places[:, None] != places))


def question_word(words: Sequence[str]) -> int | None:
    """Where a question plainly asks: by its first two words, or else by its only wh-word, near the end."""
    lowered = [word.lower() for word in words]
    places = [index for index, word in enumerate(lowered) if word in QUESTION_WORDS]
    if places and places[0] < 2:
        return places[0]
    in_place = len(places) == 1 and lowered[places[0]] in ("what", "which") and places[0] >= len(words) - 4
    return places[0] if in_place and lowered[0] not in AUXILIARIES else None


def with_topic_masked(words: Sequence[str], mention: TokenRange) -> list[str | None]:
    """One mask stands for the entity that a path starts from, so that the matcher learns wordings and not names."""
    return [*words[: mention[0]], None, *words[mention[1] :]]
