"""What to label next, where that is not simply the next sentence."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from threading import Lock
from typing import Literal

from ...annotations import HoplensError, Layer, Sentence, Trace
from ...annotations.tokens import tokenized
from ...db.questions import REGRESSION_CASES
from ...db.sentence_search import SentenceFilter, SentenceSearch
from ..editing.suggesting import MOST_TOKENS, in_project_terms
from ..evaluation_jobs import RIGHT, main_score
from ..project import Project

Order = Literal["file", "uncertainty", "disagreement", "answers"]
POOL, CHOSEN = 500, 50  # sentences that the model looks at, and that are taken from them, at a time
QUESTIONS_AT_ONCE, MOST_QUESTIONS = 10, 300
TOUCHED = 4  # sentences of one failing run


class Ranking:
    """Grows as it is worked through. A new version of the model gets a new one."""

    def __init__(self, wanted: SentenceFilter, order: Order, layers: Sequence[Layer]) -> None:
        self._wanted, self._order, self._layers = wanted, order, layers
        self._ids: list[int] = []
        self._asked = 0
        self._lock = Lock()

    def after(self, project: Project, search: SentenceSearch, after: int | None, limit: int) -> list[int]:
        with self._lock:
            start = self._ids.index(after) + 1 if after in self._ids else 0
            while len(found := search.among(self._wanted, self._ids[start:])) < limit and self._extend(project, search):
                pass
            return found[:limit]

    def _extend(self, project: Project, search: SentenceSearch) -> bool:
        ranked = set(self._ids)
        if self._order == "answers" and (failing := self._failing(project)) is not None:
            self._ids += [number for number in dict.fromkeys(failing) if number not in ranked]
            return True
        left = [number for number in search.ids(self._wanted) if number not in ranked]
        # The same draw for everybody, so that a team's annotators come to the same sentences.
        pool = sorted(left, key=lambda number: zlib.crc32(f"{number} {len(ranked) // CHOSEN}".encode()))[:POOL]
        current = project.labels.current(pool, project.annotator)
        sentences = {number: tokenized(current[number].work.sentence, project.language) for number in sorted(current)}
        usable = {number: sentence for number, sentence in sentences.items() if 0 < len(sentence.tokens) <= MOST_TOKENS}
        rank = _by_disagreement if self._order == "disagreement" else _by_uncertainty
        self._ids += rank(project, usable, self._layers) if usable else pool
        return bool(pool)

    def _failing(self, project: Project) -> list[int] | None:
        """Of the next few questions, those that fail and the sentences that their runs touched. None after the last."""
        from ...model.scoring import question_scores

        every = (*project.questions.all(REGRESSION_CASES), *islice(project.questions.all(), 10 * MOST_QUESTIONS))
        questions = list({question.text: question for question in every if question.answers}.values())[:MOST_QUESTIONS]
        if not questions:
            raise HoplensError("This order needs questions with answers. Import some, or keep one from the Ask page.")
        if self._asked >= len(questions):
            return None
        traces = list(project.predict(questions[self._asked : self._asked + QUESTIONS_AT_ONCE]))
        self._asked += len(traces)
        failed = [trace for trace in traces if main_score(question_scores(trace.question, trace)) < RIGHT]
        texts = [text for trace in failed for text in (trace.question.text, *_touched(trace))]
        return [one.sentence_id for text in texts for one in project.labels.with_text(text, project.annotator)[:1]]


def ranking_for(project: Project, wanted: SentenceFilter, order: Order, layers: Sequence[Layer]) -> Ranking:
    whose = (project.labels.identity(), project.annotator, project.model_version, project.knowledge.revision())
    return _ranking(whose, wanted, order, tuple(layers))


@lru_cache(maxsize=200)
def _ranking(_whose: object, wanted: SentenceFilter, order: Order, layers: tuple[Layer, ...]) -> Ranking:
    return Ranking(wanted, order, layers)


def _by_uncertainty(project: Project, sentences: dict[int, Sentence], layers: Sequence[Layer]) -> list[int]:
    from ...model.selection import uncertain_and_diverse

    ids = list(sentences)
    return [ids[place] for place in uncertain_and_diverse(project.model, list(sentences.values()), layers, CHOSEN)]


def _by_disagreement(project: Project, sentences: dict[int, Sentence], layers: Sequence[Layer]) -> list[int]:
    """Among whoever has confirmed a layer, the version in use, and the one that it was compared with."""
    from ...model.selection import disagreement

    in_use, label_sets = project.model_version, project.labels.sets.all()
    earlier = project.trainings.get(in_use).compared_with if in_use else 0
    opinions: dict[int, list[Sentence]] = defaultdict(list)
    for version in {in_use, earlier if project.version_files.of(earlier) else 0}:
        suggested = project.with_version(version).model.analyze(list(sentences.values()), layers)
        for number, sentence in zip(sentences, suggested, strict=True):
            opinions[number].append(in_project_terms(sentence, label_sets))
    people: dict[int, list[Sentence]] = defaultdict(list)
    for head in project.labels.heads_of(sentences):
        people[head.sentence_id].append(head.work.sentence)

    def disputes(number: int) -> int:
        return sum(
            disagreement([*opinions[number], *(one for one in people[number] if layer in one.confirmed)], layer)
            for layer in layers
        )

    return sorted(sentences, key=lambda number: -disputes(number))[:CHOSEN]


def _touched(trace: Trace) -> list[str]:
    """The evidence, then what stated the hops, then the rest of the pool."""
    stating = (sentence for step in trace.steps for node in step.nodes for sentence in node.sentences)
    sentences = (*(one.sentence for one in trace.evidence), *stating, *(one.sentence for one in trace.pool))
    return list(dict.fromkeys(sentence.text for sentence in sentences if sentence))[:TOUCHED]
