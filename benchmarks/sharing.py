"""Whether learning to find evidence helps the answer layer. Two small models are trained, and compared."""

import argparse
import math
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import mean, stdev

from figures import Figure, report

from hoplens.annotations import Answer, Question, RunInputs, Trace
from hoplens.annotations.formats import read_questions
from hoplens.annotations.trace import TRACE_FORMAT
from hoplens.app.jobs import in_threads
from hoplens.model import Model, load_model
from hoplens.model.answering.reader import read
from hoplens.model.scoring import question_scores
from hoplens.model.training import train
from hoplens.model.training.data.reading_questions import context_pool, from_text

DATA = Path(__file__).parents[2] / "shared" / "data"
READING_BATCHES = 100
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints/sharing"))
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    options.checkpoints.mkdir(parents=True, exist_ok=True)
    report("sharing", answer_head(options.data, options.checkpoints))


if __name__ == "__main__":
    main()
