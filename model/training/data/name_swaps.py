"""Other names in a sentence's places, so that the heads learn from context and do not recall names."""

import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ....annotations import Sentence, Span, Token, TokenRange
from .labelled_sentences import UNTYPED, LabelledSentence

Name = tuple[str, ...]
NamesByLabel = Mapping[str, Sequence[Name]]  # each sorted

SWAPPED = 0.6  # the share of the names that may be swapped
MAX_NAME_WORDS = 6
# That these hold is known from the tail's name alone: it is a country, a province, a language or a faith.
KNOWN_BY_TAIL = frozenset((
    "country", "country of citizenship", "country of origin", "continent", "basin country", "applies to jurisdiction",
    "located in the administrative territorial entity", "official language", "languages spoken, written or signed",
    "original language of film or TV show", "ethnic group", "religion", "platform", "genre",
))  # fmt: skip
TOLD_APART_BY_SEX = ("father", "mother")
# A name with one of these says what it names, and so which relations it can have.
KIND_WORDS = frozenset((
    "University", "College", "School", "Institute", "Academy", "Records", "Party", "Award", "Awards", "Prize", "War",
    "Battle", "River", "Lake", "Sea", "Bay", "Ocean", "Island", "Islands", "Mountains", "Mount", "County", "District",
    "Province", "Park", "Street", "Road", "Station", "Airport", "Church", "Museum", "Army", "Navy", "Force", "League",
    "Cup", "Championship", "Olympics", "Festival", "Company", "Pictures", "Press", "Council", "Parliament", "Assembly",
    "Congress", "Senate", "Court", "Empire", "Kingdom", "Republic", "Act", "Club", "FC", "election",
))  # fmt: skip


def swappable_names(examples: Sequence[LabelledSentence], kept: Iterable[str], untyped: Iterable[Name]) -> NamesByLabel:
    """The examples' names by label and kind, less those that are `kept` or that some relation is known by.

    A span without a type may take any of the `untyped` names, too.
    """
    fixed = {tuple(name.split()) for name in kept}
    names: dict[str, set[Name]] = defaultdict(set)
    for sentence, *_ in examples:
        words = sentence.words
        fixed.update(tuple(words[slice(*r.tail)]) for r in sentence.relations if r.label in KNOWN_BY_TAIL)
        for span in sentence.entities:
            name = tuple(words[span.start : span.end])
            if span.label not in ("TIME", "NUM") and _is_plain(name):
                names[_label_and_kind(span.label, name)].add(name)
    for name in filter(_is_plain, untyped):
        names[_label_and_kind(UNTYPED, name)].add(name)
    return {label: sorted(some - fixed) for label, some in names.items()}


def with_names_swapped(
    example: LabelledSentence, names_by_label: NamesByLabel, chance: random.Random
) -> LabelledSentence:
    """A name is swapped alike wherever it stands, if it is itself in `names_by_label` or no label can depend on it.

    A sentence with a tree stays as it is, since the new words would have no place in it.
    """
    sentence = example.sentence
    if sentence.constituents or "dependencies" in sentence.confirmed:
        return example
    words, mentions = sentence.words, defaultdict(list)
    for span in sentence.entities:
        mentions[tuple(words[span.start : span.end])].append(span)
    swaps: dict[TokenRange, Name] = {}
    for name, spans in mentions.items():
        names = names_by_label.get(_label_and_kind(spans[0].label, name), ())
        place = bisect_left(names, name)
        is_topic = spans[0].label == UNTYPED and not sentence.relations and len(name) > 1 and _is_plain(name)
        may_go = name in names[place : place + 1] or (is_topic and names)
        if may_go and chance.random() < SWAPPED and _is_free(name, mentions, sentence):
            swaps |= dict.fromkeys((span.range for span in spans), chance.choice(names))
    return _with_words(example, swaps) if swaps else example


def _is_plain(name: Name) -> bool:
    """Whether an article or an 's belongs to a mention is up to its set, and is left as the set has it."""
    return len(name) <= MAX_NAME_WORDS and name[0][0].isupper() and name[-1].isalnum()


def _label_and_kind(label: str, name: Name) -> str:
    return next((f"{label} {word}" for word in reversed(name) if word in KIND_WORDS and label != "PER"), label)


def _is_free(name: Name, mentions: Mapping[Name, Sequence[Span]], sentence: Sentence) -> bool:
    """A word that two names share tells of a family, a sequel or a part. Nested names share one too."""
    own = {word for word in name if word[0].isupper()} - KIND_WORDS
    ranges = {span.range for span in mentions[name]}
    others = [span for span in sentence.entities if span.range not in ranges]
    return (
        all(own.isdisjoint(other) for other in mentions if other != name)
        and not any(span.start < end and start < span.end for span in others for start, end in ranges)
        and not any(r.tail in ranges and r.label in TOLD_APART_BY_SEX for r in sentence.relations)
    )


def _with_words(example: LabelledSentence, swaps: Mapping[TokenRange, Name]) -> LabelledSentence:
    sentence, starting = example.sentence, {start: (end, name) for (start, end), name in swaps.items()}
    text, tokens, unsure = "", [], {}
    moved: dict[int, int] = {}  # from each boundary between tokens to its new place
    index = written = 0
    while index < len(sentence.tokens):
        token, moved[index] = sentence.tokens[index], len(tokens)
        text += sentence.text[written : token.start]
        end, name = starting.get(index, (index + 1, ()))
        for place, word in enumerate(name):
            text += " " * bool(place) + word
            tokens.append(Token(len(text) - len(word), len(text)))
        if not name:
            if index in example.unsure:
                unsure[len(tokens)] = example.unsure[index]
            tokens.append(replace(token, start=len(text), end=len(text) + token.end - token.start))
            text += sentence.text[token.start : token.end]
        index, written = end, sentence.tokens[end - 1].end
    moved[index] = len(tokens)
    entities = tuple(replace(span, start=moved[span.start], end=moved[span.end]) for span in sentence.entities)
    relations = tuple(
        replace(r, head=(moved[r.head[0]], moved[r.head[1]]), tail=(moved[r.tail[0]], moved[r.tail[1]]))
        for r in sentence.relations
    )
    text += sentence.text[written:]
    sentence = replace(sentence, text=text, tokens=tuple(tokens), entities=entities, relations=relations)
    return example._replace(sentence=sentence, unsure=unsure)
