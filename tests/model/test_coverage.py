"""Coverage and gain against a count over every path of small random graphs."""

import itertools
import random
import zlib

import numpy as np
import pytest

from hoplens.annotations import Fact, Hop, Question, RunInputs, Settings
from hoplens.model import MemoryKnowledge, run
from hoplens.model.answering.matcher import ScoredHop

WORDS = (
    "Which/DET/1/det river/NOUN/2/nsubj feeds/VERB/-1/root old/ADJ/4/amod lakes/NOUN/2/obj near/ADP/6/case "
    "towns/NOUN/4/nmod facing/VERB/6/acl Avel/PROPN/7/obj"
)
NAMING_WORD = {"a": 1, "b": 2, "c": 4, "d": 6}  # each relation is named by one token
HOPS = [Hop(relation, inverse) for relation in NAMING_WORD for inverse in (False, True)]
WEIGHTS = {"object": 1, "relation": 10, "syntax": 100}
MAX_HOPS = 3


def ends_at(path):
    return zlib.crc32(repr(path).encode()) % 3 == 0


class EvenMatcher:
    """Every path is plausible, so that none is left out of the count."""

    def __init__(self, model, question, mention):
        self.tokens = np.eye(len(question.tokens))

    def score(self, memory, hops):
        path = memory or ()
        scored = [ScoredHop(1.0, self.tokens[NAMING_WORD[hop.relation]], (*path, hop)) for hop in hops]
        return scored, 1.0 if path and ends_at(path) else 0.0


def all_paths(facts):
    """Each sequence of hops that the facts offer. Going straight back to the start reaches nothing."""
    found = set()
    for length in range(1, MAX_HOPS + 1):
        for path in itertools.product(HOPS, repeat=length):
            members, before = {"Avel"}, None
            for hop in path:
                members = {hop.ends(f)[1] for f in facts if f.relation == hop.relation and hop.ends(f)[0] in members}
                if not members:
                    break
                retraces, before = before == Hop(hop.relation, not hop.inverse), hop
                members = members - {"Avel"} or (set() if retraces else members)
            else:
                found.add(path)
    return found


def cover(entries, path, ending):
    tokens = {8, *(NAMING_WORD[hop.relation] for hop in path), *[0] * ending}
    items = {index for index, entry in enumerate(entries) if entry.tokens and entry.tokens[0] in tokens}
    links = [entry for entry in entries if entry.own and entry.ends and items.issuperset(entry.ends)]
    return len(items) + sum(WEIGHTS[link.queue] for link in links)


@pytest.mark.parametrize("seed", range(12))
def test_gain_and_coverage_equal_a_count_over_all_paths(seed, parsed, tiny_model, monkeypatch):
    monkeypatch.setattr("hoplens.model.answering.paths.Matcher", EvenMatcher)
    monkeypatch.setattr("hoplens.model.answering.paths.MAX_OPENED", 10_000)
    monkeypatch.setattr("hoplens.model.answering.paths.Path.outlook", 1.0)
    chance, nodes = random.Random(seed), ["Avel", "N1", "N2", "N3", "N4"]
    pairs = [("Avel", "N1"), *(chance.sample(nodes, 2) for _ in range(5))]
    facts = [Fact(head, chance.choice("abcd"), tail) for head, tail in pairs]
    analysis = parsed(WORDS, entities=[(8, 9)], relations=[((1, 2), (4, 5), "have"), ((6, 7), (8, 9), "is")])
    settings = Settings(top_n=2, max_hops=MAX_HOPS, relation_weight=10, syntax_weight=100, max_objects=10_000)
    *_, trace = run(
        Question(analysis.text), RunInputs(settings), tiny_model, MemoryKnowledge(facts),
        lambda texts: {analysis.text: analysis},
    )  # fmt: skip

    paths, entries, best = all_paths(facts), trace.entries, 1
    assert len(trace.steps) > 2
    for step in trace.steps[1:]:
        for candidate in step.candidates:
            length = len(candidate.path)
            in_sight = [path for path in paths if path[:length] == candidate.path and len(path) <= length + 1]
            most = max(cover(entries, path, ends_at(path)) for path in in_sight)
            assert candidate.gain.total == most - cover(entries, candidate.path[:-1], False)
        chosen = [candidate for candidate in step.candidates if candidate.verdict == "chosen"]
        gains = sorted((candidate.gain.total for candidate in step.candidates), reverse=True)
        assert [candidate.gain.total for candidate in chosen] == [gain for gain in gains[:2] if gain]
        best = max([best, *(cover(entries, candidate.path, ends_at(candidate.path)) for candidate in chosen)])
        assert step.coverage == best
