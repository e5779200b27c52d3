"""How documents word a knowledge base's relations, found by distant supervision."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ....annotations import Hop, Settings, name_key
from ...answering.corrected import no_corrections
from ...answering.retrieval import MAX_FACTS, Retriever
from ...knowledge import Knowledge
from ...runtime.model import Model

AGREEMENT = 0.4  # of a wording's uses, the share that must repeat a fact of the relation
LEAST_USES = 3


class Wordings(NamedTuple):
    """Common ones stand there more often."""

    of_relation: dict[str, list[Hop]]
    others: list[Hop]


def text_wordings(titles: Iterable[str], knowledge: Knowledge, model: Model) -> Wordings:
    uses, agreeing = Counter[Hop](), defaultdict[Hop, Counter[str]](Counter)
    for title in titles:
        text = Retriever(knowledge, Settings(sources="text"), model, no_corrections)
        tails = {
            hop.relation: {name_key(fact.tail) for fact in knowledge.follow([title], hop, MAX_FACTS)}
            for hop in knowledge.hops_from([title])
            if not hop.inverse
        }
        for hop in text.hops_from([title]):
            targets = {name_key(edge.target) for edge in text.follow([title], hop)}
            uses[hop] += 1
            agreeing[hop].update(relation for relation, known in tails.items() if known & targets)
    found = Wordings(defaultdict(list), [])
    for hop, count in uses.items():
        relation, agreed = max(agreeing[hop].items(), key=lambda pair: pair[1], default=("", 0))
        if count >= LEAST_USES and (agreed >= AGREEMENT * count or agreed <= AGREEMENT * count / 2):
            listed = found.of_relation[relation] if agreed >= AGREEMENT * count else found.others
            listed += [hop] * round(math.sqrt(count))
    return found
