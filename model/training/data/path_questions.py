"""Questions with the relation paths that answer them, for the matcher."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ....annotations import Fact, Hop, Question, Sentence, TokenRange, name_key
from ....annotations.tokens import tokenized
from ...memory import MemoryKnowledge
from ...word_features import name_words
from .files import content, json_lines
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


def find_mention(sentence: Sentence, name: str) -> TokenRange | None:
    found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", sentence.text)
    return tokens_within(sentence, *found.span()) if found else None


def from_answers(questions: Iterable[Question], knowledge: MemoryKnowledge) -> Iterator[PathQuestion]:
    """Only answers are given: the right paths are the shortest that reach exactly them."""
    for question in questions:
        sentence, topic = tokenized(Sentence(question.text)), question.topic_entities[0]
        paths = _paths_to(set(question.answers), topic, knowledge)
        if paths and (mention := find_mention(sentence, topic)):
            yield PathQuestion(sentence, mention, paths, answer=question.answers[0])


def _paths_to(answers: set[str], topic: str, knowledge: MemoryKnowledge) -> tuple[RelationPath, ...]:
    reached: dict[RelationPath, set[str]] = {(): {topic}}
    for _ in range(MAX_HOPS):
        reached = {
            (*path, hop): {fact.head if hop.inverse else fact.tail for fact in facts} - {topic}
            for path, entities in reached.items()
            for hop in knowledge.hops_from(entities)
            if len(facts := knowledge.follow(entities, hop, MAX_REACHED)) < MAX_REACHED
        }
        if right := tuple(path for path, entities in reached.items() if entities == answers):
            return right
    return ()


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


def web_questions(folder: Path) -> Iterator[PathQuestion]:
    """ComplexWebQuestions and WebQSP: from each mention, the shortest way through the gold facts to an answer."""
    names = dict(re.findall(r'/(\w\.\w+)> <\S+type\.object\.name> "(.*)"', content(folder / "freebase_pool.nt.gz")))
    records = json_lines(folder / "train.jsonl.gz")
    mediators = _mediators([Fact(*triple) for record in records for triple in record["gold_triples"]], names)
    for record in records:
        sentence = tokenized(Sentence(record["question"]))
        answers = {answer["answer_id"] for answer in record["answers"]}
        answer = next((a["answer"] for a in record["answers"] if a.get("answer") not in (None, a["answer_id"])), "")
        edges: dict[str, list[tuple[Hop, str]]] = defaultdict(list)
        for head, relation, tail in record["gold_triples"]:
            edges[head].append((Hop(relation), tail))
            edges[tail].append((Hop(relation, True), head))
        others = [node for node in edges if node not in answers and node not in mediators]
        leaves = [node for node in others if len(edges[node]) == 1]
        mentions = {
            name: tokens
            for name in record["mentions"]
            if (tokens := find_mention(sentence, name) or find_mention(sentence, name.lower()))
        }
        for name, tokens in mentions.items():
            nodes = [node for node in others if name_key(name) == name_key(names.get(node, ""))]
            if not nodes and len(mentions) == len(leaves) == 1:
                nodes = leaves
            if nodes and 0 < len(path := _shortest_path(nodes[0], answers, edges, mediators)) <= MAX_HOPS:
                whole = find_mention(sentence, names.get(nodes[0], name)) or tokens
                yield PathQuestion(
                    sentence, whole, (path,), tuple(sorted(set(mentions.values()) - {tokens})), answer=answer
                )


def _mediators(facts: list[Fact], names: Mapping[str, str]) -> set[str]:
    """Freebase's nodes that only join others: those of a type whose members as good as never have a name."""
    members = {(fact.relation.rpartition(".")[0], fact.head) for fact in facts}
    sizes, named = Counter(kind for kind, _ in members), Counter(kind for kind, node in members if node in names)
    return {node for kind, node in members if sizes[kind] >= 5 and named[kind] < 0.02 * sizes[kind]}


def _shortest_path(
    start: str, answers: set[str], edges: Mapping[str, list[tuple[Hop, str]]], mediators: set[str]
) -> RelationPath:
    """The two hops through a mediator count as one, named as a flat knowledge base would name it."""
    queue, seen = deque[tuple[str, RelationPath]]([(start, ())]), {start}
    while queue:
        node, path = queue.popleft()
        if node in answers:
            return path
        for hop, target in edges[node]:
            if target in seen:
                continue
            seen.add(target)
            step = Hop(_plain(hop.relation), hop.inverse)
            if node not in mediators:
                queue.append((target, (*path, step)))
                continue
            parts = [path[-1].relation, step.relation] if path[-1].inverse == hop.inverse else [step.relation]
            words = " ".join(reversed(parts) if hop.inverse else parts).split()
            queue.append((target, (*path[:-1], Hop(" ".join(dict.fromkeys(words)), hop.inverse))))
    return ()


def _plain(relation: str) -> str:
    return " ".join(name_words(relation))
