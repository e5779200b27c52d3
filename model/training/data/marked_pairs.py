"""FewRel's sentences, for the relations that Re-DocRED has too. Each marks one pair, and gives it one label."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ....annotations import Relation, Span, sentence_from_words
from ....annotations.labels import WIKIDATA_RELATIONS
from .files import json_value
from .labelled_sentences import UNTYPED, LabelledSentence

PER_RELATION = 250  # every marked pair is related, so many more would teach that most pairs are
KIN = ("spouse", "mother", "father", "child", "sibling")
ORDER = ("follows", "followed by")


class Pairing(NamedTuple):
    head_type: str
    tail_type: str
    converse: str = ""  # what Re-DocRED would mark from the tail to the head
    ruled_out: tuple[str, ...] = ()  # both ways. Any other label may hold as well, and is left open


PAIRINGS = {
    "spouse": Pairing("PER", "PER", "spouse", KIN),
    "mother": Pairing("PER", "PER", "child", KIN),
    "child": Pairing("PER", "PER", "", ("spouse", "sibling")),  # the head may be the father or the mother
    "follows": Pairing("MISC", "MISC", "followed by", ("part of", "has part", "part of the series")),
    "part of": Pairing(UNTYPED, UNTYPED, "has part", ORDER),
    "member of": Pairing(UNTYPED, "ORG", "", (*KIN, *ORDER, "educated at")),
    "located in or next to body of water": Pairing("LOC", "LOC", "", ("country", "capital", "continent")),
    "original language of film or TV show": Pairing("MISC", "MISC", "", (*ORDER, "part of", "has part")),
}


def fewrel(path: Path, left_out: Iterable[Iterable[str]]) -> Iterator[LabelledSentence]:
    """`left_out` are sentences, as words, that may not be trained on. Other names go unmarked, so none teaches NER."""
    banned = set(map(letters, left_out))
    for identifier, records in json_value(path).items():
        if (label := WIKIDATA_RELATIONS.get(identifier)) in PAIRINGS:
            examples = (_marked(record, label) for record in records if letters(record["tokens"]) not in banned)
            yield from islice(filter(None, examples), PER_RELATION)


def _marked(record: Mapping, label: str) -> LabelledSentence | None:
    """None unless the ends are two names, each mentioned once."""
    pairing, (heads, tails) = PAIRINGS[label], (record[end][2] for end in "ht")
    if len(heads) > 1 or len(tails) > 1 or set(heads[0]) & set(tails[0]):
        return None
    if not all(record["tokens"][places[0]][:1].isupper() for places in (heads[0], tails[0])):
        return None
    words = [word.strip() for word in record["tokens"]]  # some are only white space
    place = [0, *accumulate(map(bool, words))]
    head, tail = ((place[places[0]], place[places[-1] + 1]) for places in (heads[0], tails[0]))
    entities = sorted((Span(*head, pairing.head_type), Span(*tail, pairing.tail_type)), key=lambda span: span.start)
    relations = (Relation(head, tail, label), *[Relation(tail, head, pairing.converse)] * bool(pairing.converse))
    sentence = replace(sentence_from_words(list(filter(None, words))), entities=tuple(entities), relations=relations)
    known = dict.fromkeys((*(relation.label for relation in relations), *pairing.ruled_out))
    return LabelledSentence(sentence, relation_labels=tuple(known))


def letters(words: Iterable[str]) -> str:
    """Two sets may tokenise one sentence differently."""
    return re.sub(r"[\W_]", "", "".join(words)).lower()
