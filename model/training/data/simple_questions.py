"""Questions that one sentence answers. HotpotQA has none, and alone would teach that every chain holds two."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ....annotations import Document, Question, SentenceReference, name_key
from ....annotations.knowledge import bare_title
from .inflection import inverted

MAX_ANSWER_WORDS, MAX_VERB_WORDS = 6, 5


def from_derivations(
    records: Iterable[Any], documents: Mapping[str, Document], chance: random.Random
) -> Iterator[Question]:
    """R4C restates evidence sentences as a subject, a verb and an object. The object is asked for, or the subject."""
    for record in records:
        steps = {(title, position): triple for steps in record["derivations"] for title, position, triple in steps}
        for (title, position), (subject, verb, thing) in steps.items():
            is_about_the_title = set(name_key(bare_title(title)).split()) & set(name_key(subject).split())
            if title in documents and is_about_the_title and 0 < len(verb.split()) <= MAX_VERB_WORDS:
                text, answer = _asked(subject, verb, thing.rstrip("."), chance)
                yield from _if_stated(text, [answer], documents[title], [position])


def _asked(subject: str, verb: str, thing: str, chance: random.Random) -> tuple[str, str]:
    if len(thing.split()) > 2 and not thing.islower() and chance.random() < 0.5:
        return f"{chance.choice(('Who', 'What'))} {verb} {thing}?", subject
    word = "Who" if verb.endswith(" by") else "What"
    if verb.endswith((" in", " at", " on")) and chance.random() < 0.7:
        word, verb = "When" if re.search(r"\d{4}", thing) else "Where", verb[:-3]
    return f"{word} {inverted(verb, subject)}?", thing


def from_evidence_facts(questions: Iterable[Question], chance: random.Random) -> Iterator[Question]:
    """2Wiki gives the facts that its evidence sentences state."""
    for question in questions:
        for fact in question.evidence_facts:
            for document in question.context:
                if name_key(bare_title(document.title)) == name_key(fact.head):
                    cited = [one.sentence for one in question.evidence_sentences if one.title == document.title]
                    form = chance.choice(("What is the {0} of {1}?", "What was {1}'s {0}?", "{0} of {1}"))
                    yield from _if_stated(form.format(fact.relation, fact.head), [fact.tail], document, cited)


def from_topics(questions: Iterable[Question], documents: Mapping[str, Document]) -> Iterator[Question]:
    """Questions about a knowledge base, where their topic's document states an answer."""
    for question in questions:
        if document := documents.get(question.topic_entities[0]):
            yield from _if_stated(question.text, question.answers, document, range(len(document.bounds)))


def _if_stated(text: str, answers: Iterable[str], document: Document, positions: Iterable[int]) -> Iterator[Question]:
    """Only where just one of those sentences holds an answer."""
    sentences = document.sentences
    stated = {
        position: answer
        for answer in answers
        for position in positions
        if position < len(sentences) and f" {name_key(answer)} " in f" {name_key(sentences[position])} "
        if answer.lower() in sentences[position].lower() and len(answer.split()) <= MAX_ANSWER_WORDS
    }
    if len(stated) == 1:
        ((position, answer),) = stated.items()
        cited = SentenceReference(document.title, position)
        yield Question(text, answers=(answer,), evidence_sentences=(cited,), context=(document,))
