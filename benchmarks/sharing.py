"""Whether tasks help each other on a shared encoder. Small models are trained with and without the others."""

import argparse
import math
import random
import sys
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

import torch
from figures import Figure, report

from hoplens.annotations import Answer, Question, RunInputs, Settings, Trace
from hoplens.annotations.formats import read_facts, read_questions
from hoplens.annotations.trace import TRACE_FORMAT
from hoplens.app import Project
from hoplens.app.jobs import in_threads
from hoplens.model import MemoryKnowledge, Model, load_model
from hoplens.model import analysis_scoring as scoring
from hoplens.model.answering.reader import read
from hoplens.model.hub import encoder_folder
from hoplens.model.network.network import Network
from hoplens.model.runtime.weights import read_config
from hoplens.model.scoring import question_scores
from hoplens.model.training import train
from hoplens.model.training.data.analysis_sets import AnalysisSets
from hoplens.model.training.data.path_questions import from_answers
from hoplens.model.training.data.reading_questions import context_pool, from_text
from hoplens.model.training.data.schemas import Vocabulary
from hoplens.model.training.tasks.matching import matching_lesson

DATA = Path(__file__).parents[2] / "shared" / "data"
READING_BATCHES = 100
BUDGET = {"trees": 150, "entities": 100, "relations": 300, "paths": 150, "reading": 40}  # batches, joint or alone
EVERY = 4  # of the test sets' items
RECIPE = """pool_words = 60
[[stages]]
encoder_rate = 1.8e-4
head_rate = 1.4e-3
[stages.batches]
"""


def trained(data: Path, folder: Path, batches: Mapping[str, int]) -> Path:
    name = "-".join(f"{task}{count}" for task, count in batches.items())
    if not (weights := folder / f"{name}.safetensors").exists():
        (recipe := folder / f"{name}.toml").write_text(RECIPE + "".join(f"{t} = {n}\n" for t, n in batches.items()))
        train(data, weights, recipe, checkpoints=folder / name)
    return weights


def joint_or_single(data: Path, folder: Path) -> Iterator[Figure]:
    """Each task has the same batches either way, so the joint model costs what the five single ones do together."""
    joint = trained(data, folder, BUDGET)
    for task, batches in BUDGET.items():
        alone = _task_scores(task, trained(data, folder, {task: batches}), data)
        for name, score in _task_scores(task, joint, data).items():
            yield Figure(f"{name}, jointly", score, peer=f"{task} alone {alone[name]:.2f}")


def _task_scores(task: str, weights: Path, data: Path) -> dict[str, float]:
    if task == "paths":
        return {"MetaQA, probability of the right path": _path_probability(weights, data)}
    if task == "reading":
        with TemporaryDirectory() as folder, Project.create(folder, weights=weights) as project:
            questions = list(read_questions(data / "hotpotqa/test.jsonl.gz"))[::EVERY]
            return {"HotpotQA support F1": project.evaluate(questions, Settings(reader="own"))["support_f1"]}
    analyze, sets = load_model(weights).analyze, _test_sets(data)
    if task == "relations":
        return {"Relation F1": scoring.judge_relations(analyze, sets.relations).f1}
    if task == "entities":
        return {"NER F1": scoring.judge(scoring.named_entities, scoring.analysed(analyze, sets.entities)).f1}
    trees = scoring.analysed(analyze, sets.trees)
    return {"UPOS": scoring.judge(scoring.tags, trees).f1, "LAS": scoring.judge(scoring.arcs, trees).f1}


@cache
def _test_sets(data: Path) -> scoring.GoldSets:
    return scoring.GoldSets(*(part[::EVERY] for part in AnalysisSets(data).test()))


@torch.no_grad()
def _path_probability(weights: Path, data: Path) -> float:
    """Its geometric mean, in per cent. A whole run would need the other tasks' heads."""
    config = read_config(weights)
    network = Network(config, encoder_folder(config.encoder)).eval()
    network.load(weights)
    asked = [q for hops in (1, 2, 3) for q in islice(read_questions(data / f"metaqa/{hops}hop_test.txt.gz"), 100)]
    paths = list(from_answers(asked, MemoryKnowledge(read_facts(data / "metaqa/kb.txt.gz"))))
    return 100 * math.exp(-matching_lesson([(paths, Vocabulary())], random.Random(0))(network)["paths"])


def answer_head(data: Path, folder: Path) -> Iterator[Figure]:
    """Both models are taught the same questions' chains, and are given HotpotQA's gold chains to read."""
    questions, scores = list(read_questions(data / "hotpotqa/test.jsonl.gz")), []
    for name, task in (("with", "reading"), ("without", "answers")):
        model = load_model(trained(data, folder, {task: READING_BATCHES}))
        scores.append(list(in_threads(partial(_answer_f1, model), questions)))
        yield Figure(f"Answer F1 {name} evidence training ({len(questions)})", 100 * mean(scores[-1]))
    gains = [first - second for first, second in zip(*scores, strict=True)]
    yield Figure("Standard error of the difference", 100 * stdev(gains) / math.sqrt(len(gains)))


def _answer_f1(model: Model, question: Question) -> float:
    example = from_text(question, context_pool(question.context))
    assert example
    reading = read(model, example.sentence, [example.pool[index] for index in example.evidence])
    chances = reading.probabilities
    texts = {"span": reading.span.text, "choice": reading.choice.text, "yes": "yes", "no": "no"}
    answer = Answer(texts[max(texts, key=chances.__getitem__)], 1.0)
    trace = Trace(TRACE_FORMAT, question, RunInputs(), example.sentence, answers=(answer,))
    return question_scores(question, trace)["answer_f1"]


def main() -> None:
    parts = {part.__name__: part for part in (joint_or_single, answer_head)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints/sharing"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    options.checkpoints.mkdir(parents=True, exist_ok=True)
    report("sharing", (figure for name in options.parts for figure in parts[name](options.data, options.checkpoints)))


if __name__ == "__main__":
    main()
