"""Whether “why not” names the stage of a fault that was planted in a run that had been right."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from typing import NamedTuple

from figures import Figure

from hoplens.annotations import Override, Question, RunInputs, Settings, Trace
from hoplens.annotations.formats import read_facts, read_questions
from hoplens.model import Knowledge, MemoryKnowledge, Model, load_model, run
from hoplens.model.diagnosis import why_not
from hoplens.model.scoring import Gold
from hoplens.model.views.edited import Edited

# Facts, questions, and how many faults are planted.
SETS = {
    "MetaQA": ("metaqa/kb.txt.gz", "metaqa/test_sample.jsonl.gz", 100),
    "PathQuestion": ("pathquestion/pq_facts.tsv", "pathquestion/pq_test.jsonl", 100),
}
STAGES = {"fact removed": "not in the knowledge", "link wrong": "not linked", "budget too small": "stopped early"}


class Case(NamedTuple):
    fault: str
    expected: str
    trace: Trace
    knowledge: Knowledge


def answered(question: Question, inputs: RunInputs, model: Model, knowledge: Knowledge) -> Trace:
    *_, trace = run(question, inputs, model, knowledge)
    return trace


def cases(model: Model, knowledge: Knowledge, questions: Sequence[Question]) -> Iterator[Case]:
    """The faults take turns. One that does not lose the answer is tried on the next question."""
    chance, faults, starts = random.Random(0), cycle(STAGES), []
    fault = next(faults)
    for question in chance.sample(questions, len(questions)):
        good = answered(Question(question.text), RunInputs(), model, knowledge)
        if not (good.answers and Gold(question).matched_by(good.answers[0].text) and good.evidence and good.links):
            continue
        expected, inputs, known = good.answers[0].text, RunInputs(), knowledge
        starts.append(good.links[0].entity)
        if fault == "fact removed":  # from the knowledge itself, so that the trace bears no sign of it
            known = Edited(knowledge, [chance.choice(good.evidence)], ())
        elif fault == "link wrong":
            inputs = RunInputs(
                overrides=(Override("link", entity=chance.choice(starts), mention=good.links[0].mention),)
            )
        else:
            budgets = [Settings(max_objects=chance.randint(1, 8)), Settings(min_gain=chance.uniform(2, 12))]
            inputs = RunInputs(chance.choice([*budgets, Settings(max_hops=1)]))
        trace = answered(good.question, inputs, model, known)
        if expected not in [answer.text for answer in trace.answers]:
            yield Case(fault, expected, trace, known)
            fault = next(faults)


def planted_faults(data: Path) -> Iterator[Figure]:
    model, named, repaired, seconds = load_model(), defaultdict(list), [], []
    for name, (facts, questions, count) in SETS.items():
        planted = cases(model, MemoryKnowledge(read_facts(data / facts)), list(read_questions(data / questions)))
        for fault, expected, trace, knowledge in islice(planted, count):
            started = perf_counter()
            diagnosis = why_not(trace, [expected], model, knowledge)
            seconds.append(perf_counter() - started)
            for group in ("all", fault, name):
                named[group].append(diagnosis.stage == STAGES[fault])
            fork = diagnosis.fork
            tested = (
                answered(trace.question, RunInputs(fork.settings, fork.overrides), model, knowledge) if fork else trace
            )
            repaired.append(expected in [answer.text for answer in tested.answers])
    for group, right in named.items():
        yield Figure(f"Right stage, {group} ({len(right)})", 100 * mean(right), 95 if group == "all" else None)
    yield Figure("The offered fork brings the answer back", 100 * mean(repaired))
    yield Figure("Milliseconds for a diagnosis, median", 1000 * median(seconds))
