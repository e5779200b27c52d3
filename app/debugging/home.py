"""What the Ask page offers before anything has been asked."""

from ...annotations.sentence import Record
from ..demo import example_questions
from ..project import Project

LISTED = 4


class Home(Record, frozen=True, omit_defaults=False):
    examples: dict[str, str]  # each question, and what it shows
    question_sets: dict[str, int]
    recent: list[tuple[int, str, str | None]]  # runs: id, question, answer
    is_empty: bool


def home(project: Project) -> Home:
    runs = project.runs.recent(annotator=project.seen_annotator)
    latest = {run.question: (run.id, run.question, run.answer) for run in reversed(runs)}
    recent = sorted(latest.values(), reverse=True)[:LISTED]
    is_empty = not (project.knowledge.revision() or project.questions.count())
    return Home(example_questions(project), project.questions.sets(), recent, is_empty)


def find_questions(project: Project, typed: str) -> list[tuple[str, str]]:
    return project.questions.texts_holding(typed.split()[:20], LISTED)
