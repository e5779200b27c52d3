"""Running a project's question set in the background. Each outcome is stored as it comes."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from threading import Event, Thread
from typing import TYPE_CHECKING

from ..annotations import HoplensError, Question, Settings, Trace
from ..annotations.diagnosis import Stage
from ..annotations.errors import UNEXPECTED
from ..annotations.evaluation import Outcome, Plan
from ..db.evaluations import EvaluationStore

if TYPE_CHECKING:
    from .project import Project

MODELS_FOLDER = "models"
MAIN_SCORES = ("p_at_1", "answer_f1", "label_accuracy")  # a question has one of them
RIGHT = 0.5
ANSWERS_KEPT = 5  # in an outcome; its trace has them all


class Evaluations:
    def __init__(self, project: Project) -> None:
        self._project, self.store = project, EvaluationStore(project.database)
        self._jobs: dict[int, tuple[Thread, Event]] = {}
        self.problems: dict[int, str] = {}  # why one ended early

    def other_weights(self) -> list[str]:
        return sorted(path.name for path in (self._project.folder / MODELS_FOLDER).glob("*.safetensors"))

    def start(
        self,
        question_set: str,
        settings: Settings,
        weights: str = "",
        limit: int | None = None,
        annotator: str | None = None,
    ) -> int:
        """On the first `limit` questions that have answers. `weights` is one of `other_weights`."""
        if weights and weights not in self.other_weights():
            raise HoplensError(f"The project's folder has no {MODELS_FOLDER}/{weights}.")
        questions = list(islice((one for one in self._project.questions.all(question_set) if one.answers), limit))
        if not questions:
            raise HoplensError(f"No question of “{question_set}” has answers to score against.")
        project = self._project.as_annotator(annotator or self._project.annotator)
        project = project.with_weights(f"{MODELS_FOLDER}/{weights}") if weights else project
        plan, stop = Plan(question_set, settings, weights, len(questions), time.time()), Event()
        evaluation = self.store.add(plan, project.annotator)
        thread = Thread(target=self._run, args=(project, evaluation, questions, settings, stop), daemon=True)
        self._jobs[evaluation] = thread, stop
        thread.start()
        return evaluation

    def running(self) -> list[int]:
        return [evaluation for evaluation, (thread, _) in list(self._jobs.items()) if thread.is_alive()]

    def wait(self, evaluation: int) -> None:
        if evaluation in self._jobs:
            self._jobs[evaluation][0].join()

    def stop(self, evaluation: int) -> None:
        """What has been scored stays."""
        if evaluation in self._jobs:
            self._jobs[evaluation][1].set()
        self.wait(evaluation)

    def remove(self, evaluation: int) -> None:
        self.stop(evaluation)
        self.store.remove(evaluation)

    def _run(
        self, project: Project, evaluation: int, questions: list[Question], settings: Settings, stop: Event
    ) -> None:
        try:
            for trace in project.predict(questions, settings):
                if stop.is_set():
                    break
                self.store.add_outcome(evaluation, _outcome(project, trace), trace)
        except HoplensError as error:
            self.problems[evaluation] = str(error)
        except Exception:
            logging.exception("An evaluation failed.")
            self.problems[evaluation] = UNEXPECTED


def main_score(scores: Mapping[str, float]) -> float:
    return next(scores[name] for name in MAIN_SCORES if name in scores)


def _outcome(project: Project, trace: Trace) -> Outcome:
    from ..model.scoring import question_scores

    question, scores = trace.question, question_scores(trace.question, trace)
    stage: Stage = "answered"
    if main_score(scores) < RIGHT:
        stage = "not linked"  # where the question cannot even be run
        with suppress(HoplensError):
            stage = project.why_not(trace, *question.answers).stage
        stage = "outranked" if stage == "answered" else stage  # by another of its own answers
    answers = tuple(answer.text for answer in trace.answers[:ANSWERS_KEPT])
    return Outcome(question.text, question.kind, question.answers[:ANSWERS_KEPT], answers, scores, stage)
