"""How a version does on held-back labels and questions, and on the regression cases."""

from collections.abc import Iterator, Sequence
from statistics import mean

from ...annotations import LAYERS, Layer, Question, Sentence
from ...annotations.choices import choices
from ...annotations.completion import without_layers
from ...annotations.training import Score
from ...db.questions import REGRESSION_CASES
from ..editing.suggesting import with_suggestions
from ..evaluation_jobs import main_score
from ..project import Project
from .examples import Examples

MOST_SENTENCES, MOST_QUESTIONS = 1000, 200
MEASURES: dict[Layer, str] = {
    "entities": "entity F1", "pos": "POS accuracy", "dependencies": "labelled attachment",
    "constituents": "bracket F1", "relations": "relation F1",
}  # fmt: skip


def scores(project: Project, held_back: Examples) -> Iterator[Score]:
    """Of the project's model, as `before`."""
    for layer in LAYERS:
        if gold := [s for s in held_back.sentences if layer in s.confirmed][:MOST_SENTENCES]:
            yield Score(
                f"Held-back {MEASURES[layer]}",
                len(gold),
                round(layer_f1(gold, suggestions(project, gold, layer), layer), 1),
            )
    cases = list(project.questions.all(REGRESSION_CASES))
    for name, questions in (("Held-back questions", held_back.questions), ("Regression cases", cases)):
        if questions := questions[:MOST_QUESTIONS]:
            yield Score(name, len(questions), round(_answer_score(project, questions), 1))


def suggestions(project: Project, sentences: Sequence[Sentence], layer: Layer) -> list[Sentence]:
    """What the editor would offer, had nobody labelled that layer."""
    return with_suggestions(project, [without_layers(sentence, [layer]) for sentence in sentences], [layer])


def layer_f1(gold: Sequence[Sentence], suggested: Sequence[Sentence], layer: Layer) -> float:
    """In per cent. Links and features, which a file may lack, do not count."""
    wanted, found = (
        {
            (row, place, label, choice.head)
            for row, sentence in enumerate(sentences)
            for place, choice in choices(sentence, layer).items()
            for label in choice.labels
        }
        for sentences in (gold, suggested)
    )
    return 200 * len(wanted & found) / (len(wanted) + len(found)) if wanted or found else 100


def _answer_score(project: Project, questions: list[Question]) -> float:
    from ...model.scoring import question_scores

    return 100 * mean(main_score(question_scores(trace.question, trace)) for trace in project.predict(questions))
