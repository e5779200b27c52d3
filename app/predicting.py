"""Running the model on a set of questions."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from ..annotations import Evidence, HoplensError, Question, Sentence, Settings, Trace
from ..annotations.errors import EndpointError
from ..annotations.formats import hotpotqa_predictions, json_lines, read_questions, write_whole
from ..annotations.trace import TRACE_FORMAT
from .asking import current_inputs, final, run_steps
from .exporting import refuse_to_overwrite
from .jobs import in_threads, job

if TYPE_CHECKING:
    from .project import Project

Questions = str | Path | Iterable[Question]
QUESTIONS_A_TURN = 32
_WRITERS = {"jsonl": json_lines, "hotpotqa": hotpotqa_predictions.write}


class Predicted(NamedTuple):
    questions: int
    unanswered: int


def predict(project: Project, questions: Questions, settings: Settings) -> Iterator[Trace]:
    given = numbered(questions)
    project = project.with_version(project.model_version)  # a training may switch it meanwhile
    inputs = current_inputs(project, settings)  # a model that cannot load fails here, and not once for each question

    def answer(question: Question) -> Trace:
        try:
            return final(run_steps(project, question, inputs))
        except EndpointError:
            raise
        except HoplensError as error:
            return Trace(TRACE_FORMAT, question, inputs, Sentence(question.text), no_answer=str(error))

    # Reading is the encoder's work, which threads can share. Following facts is the interpreter's, which they cannot.
    reads = any(q.context for q in given) or (settings.sources != "kb" and project.knowledge.has_documents())
    answered = project.processes.in_turns(partial(in_threads if reads else map, answer), given, QUESTIONS_A_TURN)
    with job("Answering", answered, len(given)) as traces:
        yield from traces


def predict_file(
    project: Project, path: Path, output: Path, settings: Settings, encoding: str, format: str
) -> Predicted:
    if format not in _WRITERS:
        raise HoplensError(f"Predictions cannot be written as {format!r}. Choose from: {', '.join(_WRITERS)}.")
    refuse_to_overwrite(project, output, path)
    questions = numbered(read_questions(path, encoding=encoding))
    if format == "hotpotqa" and (repeated := [key for key, n in Counter(q.id for q in questions).items() if n > 1]):
        remedy = "Give each question its own, or leave out --format."
        raise HoplensError(f"{path}: the id {repeated[0]!r} is repeated, and HotpotQA's format holds it once. {remedy}")
    answered = []

    def predictions() -> Iterator[dict[str, Any]]:
        for trace in predict(project, questions, settings):
            answered.append(bool(trace.answers))
            yield prediction(trace)

    if project.processes.is_first:
        write_whole(output, _WRITERS[format](predictions()))
    else:
        deque(predictions(), maxlen=0)
    return Predicted(len(answered), answered.count(False))


def prediction(trace: Trace) -> dict[str, Any]:
    """What `ask --json` prints, and each line of `predict` holds."""
    return {
        "id": trace.question.id,
        "question": trace.question.text,
        "answers": [{"text": one.text, "id": one.id or one.entity, "score": one.score} for one in trace.answers],
        "evidence": [_cited(evidence) for evidence in trace.evidence],
        "answer_type": trace.answer_type,
        "stop_reason": trace.stop_reason,
        "no_answer": trace.no_answer,
    }


def _cited(evidence: Evidence) -> dict[str, Any]:
    if sentence := evidence.sentence:
        return {"title": sentence.title, "sentence": sentence.position, "text": evidence.text}
    fact = evidence.fact
    return {"fact": fact and [fact.head, fact.relation, fact.tail], "text": evidence.text}


def numbered(questions: Questions) -> list[Question]:
    """All are read first, so that a bad line costs no work. A question without an id gets its number."""
    given = read_questions(questions) if isinstance(questions, str | Path) else questions
    return [q if q.id is not None else replace(q, id=str(number)) for number, q in enumerate(given, 1)]
