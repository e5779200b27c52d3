"""Claims and yes-or-no questions made up about facts, so that QFE can check them against a knowledge base."""

import random
from collections.abc import Sequence

from ....annotations import Evidence, Fact, Sentence
from ....annotations.tokens import tokenized
from ....annotations.trace import AnswerType
from ...pool_features import PoolItem
from .inflection import inverted
from .reading_questions import ReadingQuestion
from .schemas import Schema

TWO_HOPS, NEGATED = 0.2, 0.1


def claim_on_facts(schemas: Sequence[Schema], names: Sequence[str], chance: random.Random) -> ReadingQuestion:
    """A relation that has other tails refutes a claim. One that the subject lacks leaves it open."""
    schema = chance.choice([one for one in schemas if one.nouns or one.head_verbs])
    head, tail, owner = (chance.choice(names) for _ in range(3))
    hop = chance.choice(schema.spellings)
    answer_type: AnswerType = chance.choice(("yes", "yes", "no", "no", "none"))
    others = [hop.fact(head, chance.choice(names)) for _ in range(chance.choice((0, 0, 1, 3)))]
    chain = [hop.fact(head, tail if answer_type == "yes" else chance.choice(names))]
    rest = [hop.fact(chance.choice(names), tail), *others * (answer_type == "yes")]
    unrelated = [one for one in schemas if not set(one.nouns) & set(schema.nouns) and one != schema]
    for end, kinds in ((head, schema.head_kinds), (tail, schema.tail_kinds)):
        fitting = [one for one in unrelated if kinds[0] in one.head_kinds] or unrelated
        rest += [_fact(chance.choice(fitting), end, chance.choice(names), chance) for _ in range(chance.randint(1, 5))]
    if answer_type == "none":
        chain = [rest.pop(chance.randrange(2))]

    subject = head
    ways = [one for one in unrelated if one.nouns and schema.head_kinds[0] in one.tail_kinds]
    if ways and chance.random() < TWO_HOPS:
        way = chance.choice(ways)
        subject, chain = f"the {chance.choice(way.nouns)} of {owner}", [_fact(way, owner, head, chance), *chain]
    text = _worded(schema, subject, tail, chance)
    if answer_type != "none" and " is " in text and text.endswith(".") and chance.random() < NEGATED:
        text, answer_type = text.replace(" is ", " is not ", 1), "no" if answer_type == "yes" else "yes"

    facts = chance.sample(chain + rest, len(chain + rest))
    pool = [PoolItem(Evidence(fact), number) for number, fact in enumerate(facts)]
    sentence = tokenized(Sentence(text[0].upper() + text[1:]))
    evidence = list(map(facts.index, chain))
    return ReadingQuestion(sentence, pool, evidence, "", answer_type, True, is_chain_alone=answer_type == "none")


def _fact(schema: Schema, head: str, tail: str, chance: random.Random) -> Fact:
    return chance.choice(schema.spellings).fact(head, tail)


def _worded(schema: Schema, head: str, tail: str, chance: random.Random) -> str:
    clauses = [(head, verb, tail) for verb in schema.head_verbs] + [(tail, verb, head) for verb in schema.tail_verbs]
    for noun in schema.nouns:
        role = chance.choice((f"the {noun} of {head}", f"the {noun} of {head}", f"{head}'s {noun}"))
        clauses += [(role, "is", tail), (tail, "is", role)]
    subject, verb, rest = chance.choice(clauses)
    return f"{subject} {verb} {rest}." if chance.random() < 0.4 else f"{inverted(verb, subject)} {rest}?"
