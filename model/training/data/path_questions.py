"""Questions with the relation paths that answer them, for the matcher."""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice, repeat
from pathlib import Path
from typing import NamedTuple

from ....annotations import Hop, Question, Sentence, TokenRange
from ....annotations.tokens import tokenized
from ...knowledge import Knowledge
from ...relation_names import name_words
from .files import content
from .labelled_sentences import tokens_within

MAX_HOPS = 3
MAX_REACHED = 400  # a path that reaches more is a poor explanation, and slow to follow
RelationPath = tuple[Hop, ...]


class PathQuestion(NamedTuple):
    sentence: Sentence
    topic: TokenRange
    paths: tuple[RelationPath, ...]  # any of them is right
    other_mentions: tuple[TokenRange, ...] = ()
    kinds: tuple[str, ...] = ()  # what each hop reaches, as in "which *film*": words that name no further hop
    vague: tuple[int, ...] = ()  # steps whose relation the question leaves unsaid, as in "towns in Marn"
    answer: str = ""  # the name of one, where it is known
    way: tuple[str, ...] = ()  # entities that the first path passes, from its start to an answer
    rivals: tuple[RelationPath, ...] = ()  # for each step, wrong hops that the knowledge offers there


def drawn(make: Callable[[], PathQuestion | None], count: int) -> list[PathQuestion]:
    """A generator gives none where a name does not survive tokenising."""
    return list(islice(filter(None, (make() for _ in repeat(None))), count))


def find_mention(sentence: Sentence, name: str) -> TokenRange | None:
    found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", sentence.text)
    return tokens_within(sentence, *found.span()) if found else None


def from_answers(questions: Iterable[Question], knowledge: Knowledge) -> Iterator[PathQuestion]:
    """Only answers are given: the right paths are the shortest that reach exactly them."""
    for question in questions:
        sentence, topic = tokenized(Sentence(question.text)), question.topic_entities[0]
        paths = _paths_to(set(question.answers), topic, knowledge)
        if paths and (mention := find_mention(sentence, topic)):
            yield PathQuestion(sentence, mention, paths, answer=question.answers[0])


def _paths_to(answers: set[str], topic: str, knowledge: Knowledge) -> tuple[RelationPath, ...]:
    for _, walks in groupby(walks_from(topic, knowledge), lambda walk: len(walk[0])):
        if right := tuple(path for path, reached in walks if reached - {topic} == answers):
            return right
    return ()


def walks_from(start: str, knowledge: Knowledge, most: int = sys.maxsize) -> Iterator[tuple[RelationPath, set[str]]]:
    """Each path with what it reaches, the shortest first. It leads on from everything but the start."""
    waiting: deque[tuple[RelationPath, set[str]]] = deque([((), {start})])
    while waiting and most > 0:
        path, entities = waiting.popleft()
        for hop in knowledge.hops_from(entities):
            most -= 1
            if len(facts := knowledge.follow(entities, hop, MAX_REACHED)) < MAX_REACHED:
                reached = {fact.head if hop.inverse else fact.tail for fact in facts}
                yield (*path, hop), reached - {start} or reached
                if len(path) + 1 < MAX_HOPS:
                    waiting.append(((*path, hop), reached - {start}))


def path_question_set(path: Path) -> Iterator[PathQuestion]:
    """PathQuestion's files: the question, its answers, and `topic#relation#entity#…`."""
    for line in content(path).splitlines():
        text, _, walk = line.split("\t")
        topic, *rest = walk.split("#")
        sentence = tokenized(Sentence(text.strip().replace("_", " ")))
        if mention := find_mention(sentence, topic.replace("_", " ")):
            yield PathQuestion(
                sentence, mention, (tuple(Hop(_plain(name)) for name in rest[::2]),), answer=rest[-1].replace("_", " ")
            )


def _plain(relation: str) -> str:
    return " ".join(name_words(relation))
