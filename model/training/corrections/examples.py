"""What a question with confirmed answers and evidence can teach the matcher, and QFE."""

import random

from ....annotations import Evidence, Question, RunInputs, name_key
from ....annotations.question import VERDICTS
from ....annotations.trace import AnswerType
from ...answering.corrected import Corrections
from ...answering.run import Run
from ...knowledge import Knowledge
from ...pool_features import PoolItem
from ...relation_names import name_words
from ...runtime.model import Model
from ...scoring import Gold
from ..data.path_questions import PathQuestion, RelationPath, walks_from
from ..data.reading_questions import ReadingQuestion, context_pool, cut_down, from_text

MOST_WALKS = 1500  # from one start
RIVALS = 12
LURES, POOL_WORDS, SENTENCES_OF_A_DOCUMENT = 20, 170, 200
TYPE_OF_VERDICT: dict[str, AnswerType] = dict(zip(VERDICTS, ("yes", "no", "none"), strict=True))


def path_example(
    question: Question, inputs: RunInputs, model: Model, knowledge: Knowledge, corrections: Corrections
) -> PathQuestion | None:
    """The paths from a linked entity that reach all the answers, and the least besides. Cited facts rule others out."""
    if question.is_claim or question.context:
        return None
    run, gold = Run(question, inputs, model, knowledge, corrections), Gold(question)
    # With a condition, a path that reaches more than the answers would teach the matcher to pass the condition by.
    may_reach_more = not any(condition.is_strict for condition in run.conditions)
    cited = {fact.relation for fact in question.evidence_facts}
    asked = set(name_key(question.text).split())
    found = []
    for link in run.trace.links:
        walks = dict(walks_from(link.entity, run.knowledge, MOST_WALKS)) if link.mention else {}
        for path, reached in walks.items():
            wrong = sum(not gold.matched_by(entity) for entity in reached)
            if gold.recall(reached) == 1 and (may_reach_more or not wrong):
                found.append(((cited != {hop.relation for hop in path}, wrong), link, path, walks))
    if not found:
        return None
    best, link, _, walks = min(found, key=lambda one: one[0])

    def unlikeliness(path: RelationPath) -> tuple[int, int]:
        named = {hop.relation for hop in path if asked.intersection(name_words(hop.relation))}
        return -len(named), len(path)

    paths = sorted((path for fit, start, path, _ in found if (fit, start) == (best, link)), key=unlikeliness)
    steps = range(len(paths[0]) + 1)
    rivals = tuple(tuple(path[-1] for path in walks if path[:-1] == paths[0][:step])[:RIVALS] for step in steps)
    return PathQuestion(run.trace.analysis, link.mention, tuple(paths), rivals=rivals)


def reading_example(question: Question, knowledge: Knowledge) -> ReadingQuestion | None:
    """The cited sentences, among those that a search for the question finds."""
    if not question.evidence_sentences:
        return None
    titles = dict.fromkeys(reference.title for reference in question.evidence_sentences)
    if question.context:
        pool = context_pool(question.context)
    else:
        cited = (
            s for title in titles for s in knowledge.sentences_about(title, SENTENCES_OF_A_DOCUMENT) if s.title == title
        )
        sentences = sorted({*cited, *knowledge.search(question.text, LURES)})
        pool = [PoolItem(Evidence(sentence=sentence), sentence.document) for sentence in sentences]
    if not (example := from_text(question, pool)):
        return None
    if question.is_claim:
        example = example._replace(answer="", answer_type=TYPE_OF_VERDICT.get(question.answers[0], "none"))
    return cut_down(example, POOL_WORDS, random.Random(0))
