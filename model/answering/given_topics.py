"""Starts that a question set gives, and where the question mentions them, however loosely."""

from collections.abc import Iterator

from ...annotations import Question, Sentence, TokenRange, name_key
from ...annotations.identifiers import is_id
from ...annotations.trace import Link
from ..views.named import Named
from .linking import MAX_NAME_TOKENS, Names, support

ALIKE = 0.45  # of their letter triples, the share that a mention and a name must have in common


def given_links(question: Question, sentence: Sentence, names: Names, knowledge: Named) -> list[Link]:
    links = []
    for entity in dict.fromkeys(_topics(question, knowledge)):
        spelt = [tokens for tokens, entities in names.items() if entity in entities]
        mention = max(spelt, key=lambda tokens: support(sentence, tokens, [entity]), default=None)
        links.append(Link(entity, mention or loose_mention(sentence, knowledge.label_of(entity)), 1.0))
    return _without_overlaps(links)


def introduce_topics(question: Question, knowledge: Named) -> None:
    """Before anything else is looked up, so that no namesake takes their names."""
    list(_topics(question, knowledge))


def loose_mention(sentence: Sentence, name: str) -> TokenRange | None:
    """The words most like the name: "Indonesian" for Indonesia, "the Giants" for San Francisco Giants."""
    wanted, keys = _triples(name_key(name)), [name_key(word) for word in sentence.words]
    own = [_triples(key) for key in keys]
    edges = [index for index, triples in enumerate(own) if triples and 2 * len(triples & wanted) >= len(triples)]
    likeness = {}
    for start in edges:
        for last in (index for index in edges if start <= index < start + MAX_NAME_TOKENS):
            found = set().union(*own[start : last + 1])
            likeness[start, last + 1] = 2 * len(found & wanted) / (len(found) + len(wanted))
    best = max(likeness, key=lambda tokens: (likeness[tokens], tokens[0] - tokens[1]), default=None)
    return best if best and likeness[best] >= ALIKE else None


def _topics(question: Question, knowledge: Named) -> Iterator[str]:
    labels = dict(zip(question.topic_entities, question.topic_names, strict=False))
    for topic in question.topic_entities:
        if is_id(topic):
            yield knowledge.introduce(topic, labels.get(topic, ""))
        else:
            known = knowledge.entities_named([name_key(topic)]).get(name_key(topic), [])
            yield from [topic] if topic in known else known


def _without_overlaps(links: list[Link]) -> list[Link]:
    """A word belongs to the longest mention that holds it. Namesakes share theirs."""
    kept: list[TokenRange] = []
    for start, end in sorted({link.mention for link in links if link.mention}, key=lambda m: (m[0] - m[1], m)):
        if all(end <= first or last <= start for first, last in kept):
            kept.append((start, end))
    return [link if link.mention in kept else Link(link.entity, None, link.score) for link in links]


def _triples(key: str) -> set[str]:
    return {f" {word} "[place : place + 3] for word in key.split() for place in range(len(word))}
