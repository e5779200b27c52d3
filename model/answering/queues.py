"""The object, relation and syntax queues (UTMCQA 3.3.3), and what counts as covering the question."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from ...annotations import Sentence, Settings, Token, TokenRange
from ...annotations.labels import COMPARATIVE, QUESTION_WORD, SUPERLATIVE
from ...annotations.trace import Gain, Lane, Queue, QueueEntry
from ..word_features import relation_ends
from .syntax import top_token, upwards

ANSWER_SLOT = "(the answer)"


class Queues:
    """One list holds all three; an entry's id is its place there. The question's own entries come first."""

    def __init__(self, question: Sentence, mentions: Sequence[TokenRange], settings: Settings) -> None:
        self.settings, self.step = settings, 0
        self.entries: list[QueueEntry] = []
        self._ids: dict[QueueEntry, int] = {}
        self.item_at = self.add_sentence(question, mentions, own=True)
        self.asking = {index for index, entry in enumerate(self.entries) if entry.lane == "question word"} or {
            self._add(QueueEntry("object", ANSWER_SLOT, "question word", own=True))
        }
        self._own = list(self.entries)
        # A word that is no item speaks for the item that it depends on.
        owners = _owners(self.item_at)
        self.item_of_token = [
            next((owners[index] for index in upwards(question, token) if index in owners), None)
            for token in range(len(question.tokens))
        ]

    @property
    def objects(self) -> int:
        return sum(entry.queue == "object" for entry in self.entries)

    def covered_by(self, items: Collection[int]) -> frozenset[int]:
        """Those of the question's items, and its links that have both ends among them."""
        links = (index for index, entry in enumerate(self._own) if entry.ends and all(e in items for e in entry.ends))
        return frozenset((*items, *links))

    def weigh(self, entries: Collection[int]) -> Gain:
        """`wo·count(O)`, `wr·count(R)` and `ws·count(S)`."""
        queues = [self.entries[index].queue for index in entries]
        return Gain(
            self.settings.object_weight * queues.count("object"),
            self.settings.relation_weight * queues.count("relation"),
            self.settings.syntax_weight * queues.count("syntax"),
            tuple(sorted(entries)),
        )

    def add_item(self, label: str, lane: Lane = "entity") -> int:
        return self._add(QueueEntry("object", label, lane))

    def add_link(self, queue: Queue, label: str, ends: tuple[int, int], own: bool = False) -> int:
        return self._add(QueueEntry(queue, label, ends=ends, own=own))

    def add_sentence(
        self, sentence: Sentence, mentions: Sequence[TokenRange] = (), own: bool = False
    ) -> dict[TokenRange, int]:
        items = {
            tokens: self._add(QueueEntry("object", sentence.text_of(tokens), lane, None, tokens if own else None, own))
            for tokens, lane in _objects(sentence, mentions)
        }
        for relation in sentence.relations:
            self.add_link("relation", relation.label, (items[relation.head], items[relation.tail]), own)
        owners = _owners(items)
        for tokens, item in items.items():
            top = top_token(sentence, tokens)
            governors = (owners[index] for index in upwards(sentence, top) if owners.get(index, item) != item)
            if (governor := next(governors, None)) is not None:
                self.add_link("syntax", sentence.tokens[top].dependency or "dep", (governor, item), own)
        for constituent in sentence.constituents:
            inside = [
                item for (start, end), item in items.items() if constituent.start <= start and end <= constituent.end
            ]
            if len(inside) > 1:
                self.add_link("syntax", constituent.label, (inside[0], inside[-1]), own)
                self.add_link("syntax", constituent.label, (inside[-1], inside[0]), own)
        return items

    def _add(self, entry: QueueEntry) -> int:
        if entry not in self._ids:
            self._ids[entry] = len(self.entries)
            self.entries.append(replace(entry, step=self.step))
        return self._ids[entry]


def _objects(sentence: Sentence, mentions: Sequence[TokenRange]) -> list[tuple[TokenRange, Lane]]:
    lanes: dict[TokenRange, Lane] = dict.fromkeys((*mentions, *(s.range for s in sentence.entities)), "entity")
    named = {index for tokens in lanes for index in range(*tokens)}
    for index, token in enumerate(sentence.tokens):
        if index not in named and (lane := _lane(token)):
            lanes[index, index + 1] = lane
    nouns = [tokens for tokens in relation_ends(sentence) if tokens[0] not in named]
    for tokens in (*nouns, *(end for relation in sentence.relations for end in (relation.head, relation.tail))):
        lanes.setdefault(tokens, "noun")
    return sorted(lanes.items())


def _lane(token: Token) -> Lane | None:
    if QUESTION_WORD in token.features:
        return "question word"
    if SUPERLATIVE in token.features:
        return "superlative"
    if COMPARATIVE in token.features:
        return "comparative"
    return "verb" if token.pos == "VERB" else "adjective" if token.pos == "ADJ" else None


def _owners(items: dict[TokenRange, int]) -> dict[int, int]:
    """Each token's item; of nested ones, the widest."""
    widest_last = sorted(items, key=lambda tokens: tokens[1] - tokens[0])
    return {index: items[tokens] for tokens in widest_last for index in range(*tokens)}
