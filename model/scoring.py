"""Scores of answers and evidence against a question set's own, by the definitions that HotpotQA and MetaQA use."""

import string
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import mean

from ..annotations import Question, SentenceReference, Trace

ARTICLES = ("a", "an", "the")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def score_answers(pairs: Iterable[tuple[Question, Trace]]) -> dict[str, float]:
    """Means: in per cent, but for the subgraph's size.

    A question with evidence sentences is scored as reading, any other as a set of entities.
    """
    columns = defaultdict(list)
    for question, trace in pairs:
        if question.answers:
            scores = _reading_scores(question, trace) if question.evidence_sentences else _set_scores(question, trace)
            for name, value in scores.items():
                columns[name].append(value)
    return {
        name: round(mean(values) * (1 if name == "subgraph_entities" else 100), 1)
        for name, values in sorted(columns.items())
    }


def _set_scores(question: Question, trace: Trace) -> dict[str, float]:
    said, wanted = [answer.text.casefold() for answer in trace.answers], {a.casefold() for a in question.answers}
    first_is_right = float(bool(said) and said[0] in wanted)
    scores = {"p_at_1": first_is_right, "answer_set_f1": _f1(*_precision_recall(set(said), wanted))}
    subgraph = {member.casefold() for step in trace.steps for node in step.nodes for member in node.members}
    scores |= {"answer_recall": len(subgraph & wanted) / len(wanted), "subgraph_entities": len(subgraph)}
    return scores | ({f"p_at_1 {question.kind}": first_is_right} if question.kind else {})


def _reading_scores(question: Question, trace: Trace) -> dict[str, float]:
    said, wanted = answer_words(trace.answers[0].text if trace.answers else ""), answer_words(question.answers[0])
    is_yes_or_no = any(words in (["yes"], ["no"]) for words in (said, wanted))
    answer = (0.0, 0.0) if is_yes_or_no and said != wanted else _precision_recall(said, wanted)
    cited = {SentenceReference(s.title, s.position) for evidence in trace.evidence if (s := evidence.sentence)}
    support = _precision_recall(cited, set(question.evidence_sentences))
    return {
        "answer_em": float(said == wanted),
        "answer_f1": _f1(*answer),
        "support_em": float(cited == set(question.evidence_sentences)),
        "support_f1": _f1(*support),
        "joint_f1": _f1(answer[0] * support[0], answer[1] * support[1]),
    }


def answer_words(text: str) -> list[str]:
    return [word for word in text.lower().translate(_NO_PUNCTUATION).split() if word not in ARTICLES]


def _precision_recall(found: Iterable[object], wanted: Iterable[object]) -> tuple[float, float]:
    found_counts, wanted_counts = Counter(found), Counter(wanted)
    shared = (found_counts & wanted_counts).total()
    return (shared / found_counts.total(), shared / wanted_counts.total()) if shared else (0.0, 0.0)


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision else 0.0
