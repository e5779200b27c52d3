"""Scores of answers and evidence against a set's own, by the definitions of HotpotQA, FEVER and MetaQA."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import mean

from ..annotations import Question, SentenceReference, Trace
from ..annotations.identifiers import as_id, bare_id, is_id, local_name

ARTICLES = ("a", "an", "the")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


class Gold:
    """A question's answers, each known by its name and by its identifier."""

    def __init__(self, question: Question) -> None:
        identifiers = question.answer_ids or [""] * len(question.answers)
        answers = dict.fromkeys(zip(map(_spelling, question.answers), identifiers, strict=True))
        self.count, self._places = len(answers), defaultdict[str, set[int]](set)
        for place, (text, identifier) in enumerate(answers):
            for key in filter(None, (text, bare_id(identifier), local_name(identifier))):
                self._places[key].add(place)

    def matched_by(self, name: str, identifier: str | None = None) -> set[int]:
        """A run puts a namesake's identifier in brackets after its name."""
        bracketed = name.rpartition(" (")[2].removesuffix(")")
        by_identifier = self._places.get(identifier or bracketed) if identifier or is_id(as_id(bracketed)) else None
        return self._places.get(_spelling(name)) or by_identifier or set()

    def recall(self, entities: Iterable[str]) -> float:
        return len(set().union(*map(self.matched_by, entities))) / self.count


def subgraph_entities(trace: Trace) -> set[str]:
    """A group counts as its members."""
    return {member for step in trace.steps for node in step.nodes for member in node.members}


def _spelling(text: str) -> str:
    return _THOUSANDS.sub("", text.casefold())


def score_answers(pairs: Iterable[tuple[Question, Trace]]) -> dict[str, float]:
    return mean_scores(question_scores(question, trace) for question, trace in pairs if question.answers)


def question_scores(question: Question, trace: Trace) -> dict[str, float]:
    """A claim is scored as in FEVER, a question with evidence sentences as reading, any other as a set of entities."""
    scorer = _claim_scores if question.is_claim else _reading_scores if question.evidence_sentences else _set_scores
    return scorer(question, trace)


def mean_scores(rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """In per cent, but for the subgraph's size."""
    columns = defaultdict(list)
    for scores in rows:
        for name, value in scores.items():
            columns[name].append(value)
    return {
        name: round(mean(values) * (1 if name == "subgraph_entities" else 100), 1)
        for name, values in sorted(columns.items())
    }


def _set_scores(question: Question, trace: Trace) -> dict[str, float]:
    gold = Gold(question)
    said = [gold.matched_by(answer.text, answer.id) for answer in trace.answers] or [set()]
    first_is_right, recall = float(bool(said[0])), len(set().union(*said)) / gold.count
    scores = {"p_at_1": first_is_right, "answer_set_f1": _f1(sum(map(bool, said)) / len(said), recall)}
    subgraph = subgraph_entities(trace)
    scores |= {"answer_recall": gold.recall(subgraph), "subgraph_entities": len(subgraph)}
    return scores | ({f"p_at_1 {question.kind}": first_is_right} if question.kind else {})


def _reading_scores(question: Question, trace: Trace) -> dict[str, float]:
    """Against the closest of the question's answers, where it has several spellings."""
    said, spellings = answer_words(_first_answer(trace)), list(map(answer_words, question.answers))
    answer = max((_answer_overlap(said, wanted) for wanted in spellings), key=lambda overlap: _f1(*overlap))
    support = _precision_recall(_cited(trace), set(question.evidence_sentences))
    return {
        "answer_em": float(said in spellings),
        "answer_f1": _f1(*answer),
        "support_em": float(_cited(trace) == set(question.evidence_sentences)),
        "support_f1": _f1(*support),
        "joint_f1": _f1(answer[0] * support[0], answer[1] * support[1]),
    }


def _claim_scores(question: Question, trace: Trace) -> dict[str, float]:
    """Recall is all or nothing: the evidence must hold one whole proof."""
    scores, cited = {"label_accuracy": float(_first_answer(trace) == question.answers[0])}, _cited(trace)
    if question.evidence_sentences:
        precision, _ = _precision_recall(cited, set(question.evidence_sentences))
        proofs = question.evidence_sets or [question.evidence_sentences]
        scores["evidence_f1"] = _f1(precision, any(map(cited.issuperset, proofs)))
    return scores


def _answer_overlap(said: list[str], wanted: list[str]) -> tuple[float, float]:
    is_yes_or_no = any(words in (["yes"], ["no"]) for words in (said, wanted))
    return (0.0, 0.0) if is_yes_or_no and said != wanted else _precision_recall(said, wanted)


def _first_answer(trace: Trace) -> str:
    return trace.answers[0].text if trace.answers else ""


def _cited(trace: Trace) -> set[SentenceReference]:
    return {SentenceReference(s.title, s.position) for evidence in trace.evidence if (s := evidence.sentence)}


def answer_words(text: str) -> list[str]:
    return [word for word in text.lower().translate(_NO_PUNCTUATION).split() if word not in ARTICLES]


def _precision_recall(found: Iterable[object], wanted: Iterable[object]) -> tuple[float, float]:
    found_counts, wanted_counts = Counter(found), Counter(wanted)
    shared = (found_counts & wanted_counts).total()
    return (shared / found_counts.total(), shared / wanted_counts.total()) if shared else (0.0, 0.0)


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision else 0.0
