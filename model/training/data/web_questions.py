"""ComplexWebQuestions and WebQSP training questions, which come with their gold facts and without topic entities."""

import random
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from ....annotations import LABEL, Fact, Hop, Question, Sentence, TokenRange
from ....annotations.formats import read_facts
from ....annotations.identifiers import FREEBASE, as_id
from ....annotations.tokens import tokenized
from ...answering.given_topics import loose_mention
from ...memory import MemoryKnowledge
from ...relation_names import name_words
from ...views.flattened import Flattened, is_of_a_mediator
from .files import json_lines
from .path_questions import MAX_HOPS, MAX_REACHED, PathQuestion, RelationPath, find_mention

HELD_BACK_STRIDE = 25  # every n-th question is for validation
RIVALS = 3  # of one step


class WebQuestions:
    def __init__(self, folder: Path) -> None:
        facts = list(read_facts(folder / "freebase_pool.nt.gz"))
        self._labels = {fact.head: fact.tail for fact in facts if fact.relation == LABEL}
        # In the pool, answers have a name more often than other nodes. Nothing is to learn that.
        self.nameless_pool = MemoryKnowledge(fact for fact in facts if fact.relation != LABEL)
        records = json_lines(folder / "train.jsonl.gz")
        self._training = [record for number, record in enumerate(records, 1) if number % HELD_BACK_STRIDE]
        self._held_back = records[HELD_BACK_STRIDE - 1 :: HELD_BACK_STRIDE]

    def questions(self, held_back: bool = False) -> Iterator[Question]:
        """As a test question is given: with its topic entities and their names."""
        for record in self._held_back if held_back else self._training:
            if topics := self._topics(record, tokenized(Sentence(record["question"]))):
                yield Question(
                    record["question"],
                    record["ID"],
                    tuple(answer.get("answer") or answer["answer_id"] for answer in record["answers"]),
                    topic_entities=tuple(topics),
                    answer_ids=tuple(as_id(answer["answer_id"]) for answer in record["answers"]),
                    topic_names=tuple(name for name, _ in topics.values()),
                )

    def path_questions(self) -> Iterator[PathQuestion]:
        """From each topic entity, the shortest way through the gold facts to an answer."""
        for record in self._training:
            sentence, gold = tokenized(Sentence(record["question"])), Flattened(MemoryKnowledge(_gold(record)))
            answers = {as_id(answer["answer_id"]) for answer in record["answers"]}
            answer = next(filter(None, map(self._labels.get, sorted(answers))), "")
            topics = self._topics(record, sentence)
            named = set(filter(None, (find_mention(sentence, name) for name in record["mentions"])))
            for topic, (_, mention) in topics.items():
                if walk := _shortest_walk(topic, answers, gold):
                    start, end = mention or 2 * (len(sentence.tokens),)
                    others = tuple(sorted(tokens for tokens in named if tokens[1] <= start or end <= tokens[0]))
                    path, nodes = zip(*walk, strict=True)
                    yield PathQuestion(sentence, (start, end), (path,), others, answer=answer, way=(topic, *nodes))

    def with_rivals(self, question: PathQuestion, typed: bool, chance: random.Random) -> PathQuestion:
        """At each step, some hops that a run would find there, and that do not lead the right way.

        Unless `typed`, relations are named as a flat knowledge base would name them.
        """
        pool, rivals = Flattened(self.nameless_pool), []
        for place, node in enumerate(question.way):
            hops, onward = pool.hops_from([node]), question.way[place + 1 : place + 2]
            drawn = chance.sample(hops, min(len(hops), RIVALS + 1))
            wrong = [h for h in drawn if not any(h.ends(f)[1] in onward for f in pool.follow([node], h, MAX_REACHED))]
            rivals.append(_plain(wrong[:RIVALS], typed))
        return question._replace(paths=(_plain(question.paths[0], typed),), rivals=tuple(rivals))

    def _topics(self, record: dict[str, Any], sentence: Sentence) -> dict[str, tuple[str, TokenRange | None]]:
        """Each one's name and mention: the loose ends of the gold facts, and other nodes that the question names."""
        facts, answers = _gold(record), {as_id(answer["answer_id"]) for answer in record["answers"]}
        inner = answers | {fact.head for fact in facts if is_of_a_mediator(fact.relation)}
        ends = Counter(end for fact in facts for end in (fact.head, fact.tail) if end.startswith(FREEBASE))
        nodes = [node for node in ends if node not in inner]
        marked = {tokens: name for name in record["mentions"] if (tokens := loose_mention(sentence, name))}
        named = {node: (name, loose_mention(sentence, name)) for node in nodes if (name := self._labels.get(node))}
        topics = {node: found for node, found in named.items() if ends[node] == 1 or found[1] in marked}

        def is_free(tokens: TokenRange) -> bool:
            return all(not other or other[1] <= tokens[0] or tokens[1] <= other[0] for _, other in topics.values())

        nameless = [node for node in nodes if node not in named]
        nameless = [node for node in nameless if ends[node] == 1] or ([] if topics else nameless)
        free = [(name, tokens) for tokens, name in marked.items() if is_free(tokens) and not name.isdigit()]
        if len(nameless) == 1 and free:
            topics[nameless[0]] = max(free, key=lambda found: len(found[0]))
        elif nameless:
            return {}  # the question names something that cannot be placed
        topics |= {node: found for node, found in named.items() if found[1] and is_free(found[1])}
        return topics if len(topics) <= MAX_HOPS and any(mention for _, mention in topics.values()) else {}


def _gold(record: dict[str, Any]) -> list[Fact]:
    return [Fact(as_id(head), f"{FREEBASE}{link}>", as_id(tail)) for head, link, tail in record["gold_triples"]]


def _shortest_walk(start: str, answers: Collection[str], gold: Flattened) -> tuple[tuple[Hop, str], ...]:
    queue, seen = deque[tuple[str, tuple[tuple[Hop, str], ...]]]([(start, ())]), {start}
    while queue:
        node, walk = queue.popleft()
        for hop in gold.hops_from([node]) if len(walk) < MAX_HOPS else ():
            for _, target in map(hop.ends, gold.follow([node], hop, MAX_REACHED)):
                if target in answers:
                    return (*walk, (hop, target))
                if target not in seen:
                    seen.add(target)
                    queue.append((target, (*walk, (hop, target))))
    return ()


def _plain(hops: Iterable[Hop], typed: bool) -> RelationPath:
    """Relations that read the same are one to the matcher."""
    return tuple(Hop(" ".join(name_words(hop.relation, typed)), hop.inverse) for hop in hops)
