"""A model's answers on test sets, through the same calls that a user's project makes."""

import argparse
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import splits
from figures import Figure, report
from msgspec.structs import replace

from hoplens.annotations import LABEL, Question, Settings
from hoplens.annotations.formats import read_facts, read_questions
from hoplens.app import Project

DATA = Path(__file__).parents[2] / "shared" / "data"
UNSEEN = Path(__file__).with_name("unseen")
KB, TEXT, BOTH = Settings("kb"), Settings("text"), Settings("both")
HOPS = ("1-hop", "2-hop", "3-hop")
TARGETS = {
    **{f"MetaQA p_at_1 {hop}": target for hop, target in zip(HOPS, (95, 97, 95), strict=True)},
    **{f"MetaQA text p_at_1 {hop}": target for hop, target in zip(HOPS, (40, 30, 25), strict=True)},
    "MetaQA half KB + text p_at_1": 70, "CWQ p_at_1": 50, "CWQ p_at_1 no overlap": 40, "Countries p_at_1": 80,
    "PathQuestion p_at_1": 60, "HotpotQA answer_f1": 63, "HotpotQA support_f1": 79, "HotpotQA joint_f1": 52,
    "HotpotQA pooled support_f1": 65, "2Wiki support_f1": 75, "FEVER evidence_f1": 75, "FEVER label_accuracy": 65,
}  # fmt: skip
PEERS = {
    "HotpotQA answer_f1": "rerank and read 38.6, as recorded",
    "HotpotQA support_f1": "rerank and read 56.5, as recorded",
    "HotpotQA joint_f1": "rerank and read 24.6, as recorded",
}
TEST_ONLY = ("countries", "pathquestion")  # they stand for a user's knowledge base, so nothing is chosen on them
Scores = dict[str, float]


class Sets:
    """Each public method scores one, in a project of its own."""

    def __init__(self, project: Project, data: Path, every: int, split: str) -> None:
        self.project, self.data, self.every, self.split = project, data, every, split

    def metaqa(self) -> Iterator[Figure]:
        self._import("metaqa/kb.txt.gz")
        yield from _with_its_set_f1("MetaQA", self._scores(self._films(), KB))

    def metaqa_text(self) -> Iterator[Figure]:
        """The facts lend their entities' names to linking, as in the paper, and nothing else."""
        self._import("metaqa/kb.txt.gz", "metaqa/documents.jsonl.gz")
        yield from _figures("MetaQA text", self._scores(self._films(), TEXT))

    def metaqa_half(self) -> Iterator[Figure]:
        self._import("metaqa/kb_half.txt.gz")
        alone = self._scores(self._films(), KB)
        yield from _figures("MetaQA half KB", alone)
        self._import("metaqa/documents.jsonl.gz")
        both = self._scores(self._films(), BOTH)
        yield from _figures("MetaQA half KB + text", both)
        yield Figure("MetaQA: what text adds to half the KB", both["p_at_1"] - alone["p_at_1"], 12)

    def ablations(self) -> Iterator[Figure]:
        self._import("metaqa/kb_half.txt.gz", "metaqa/documents.jsonl.gz")
        for name, scores in self.project.ablate(self._films()[::6]).items():
            yield from _figures(f"Half KB + text, {name}:", scores, ("questions", "p_at_1", "answer_recall"))

    def expansions(self) -> Iterator[Figure]:
        self._import("metaqa/kb.txt.gz")
        table = self.project.compare_expansions([q for q in self._films() if q.kind == "3-hop"][::4])
        for name, scores in table.items():
            yield from _figures(f"MetaQA 3-hop, {name}:", scores)
        ours, theirs = (table[name]["subgraph_entities"] for name in ("coverage gain", "breadth-first, same recall"))
        yield Figure("Entities, as a share of breadth-first's", ours / theirs, 0.2, at_most=True)

    def cwq(self) -> Iterator[Figure]:
        self._import("cwq/freebase_pool.nt.gz")
        yield from _figures("CWQ", self._scores(self._questions("cwq"), KB))

    def cwq_nameless(self) -> Iterator[Figure]:
        """In the pool, answers have a name more often than other nodes. This shows what that is worth."""
        facts = read_facts(self.data / "cwq/freebase_pool.nt.gz")
        self.project.knowledge.add_facts(fact for fact in facts if fact.relation != LABEL)
        scores = self._scores(self._questions("cwq")[::9], KB)
        yield from _figures("CWQ without names", scores, ("questions", "p_at_1"))

    def hotpotqa(self) -> Iterator[Figure]:
        yield from _figures("HotpotQA", self._scores(self._questions("hotpotqa"), BOTH))

    def hotpotqa_own(self) -> Iterator[Figure]:
        scores = self._scores(self._questions("hotpotqa"), Settings(reader="own"))
        yield from _figures("HotpotQA, own answer layer:", scores)

    def hotpotqa_pooled(self) -> Iterator[Figure]:
        """All the test paragraphs are the project's documents, and no question has any of its own."""
        contexts = (question.context for question in splits.questions(self.data, "hotpotqa", self.split))
        self.project.knowledge.add_documents(document for context in contexts for document in context)
        questions = [replace(question, context=()) for question in self._questions("hotpotqa")]
        yield from _figures("HotpotQA pooled", self._scores(questions, BOTH))

    def two_wiki(self) -> Iterator[Figure]:
        yield from _figures("2Wiki", self._scores(self._questions("2wiki"), BOTH))

    def fever(self) -> Iterator[Figure]:
        self._import("fever/sentences.jsonl.gz")
        yield from _figures("FEVER", self._scores(self._questions("fever"), BOTH))

    def countries(self) -> Iterator[Figure]:
        self._import("countries/facts.tsv", "countries/documents.jsonl")
        questions = list(read_questions(self.data / "countries/questions.jsonl"))[:: self.every]
        yield from _with_its_set_f1("Countries", self._scores(questions, BOTH))
        yield from self._adapted("Countries", questions)

    def pathquestion(self) -> Iterator[Figure]:
        self._import("pathquestion/pq_facts.tsv")
        questions = list(read_questions(self.data / "pathquestion/pq_test.jsonl"))[:: self.every]
        yield from _figures("PathQuestion", self._scores(questions, BOTH))
        yield from self._adapted("PathQuestion", questions)

    def unseen(self) -> Iterator[Figure]:
        """Made-up knowledge bases with model-written questions. Settings are chosen on these: they are no test."""
        paths = sorted(UNSEEN.glob("*.tsv"))
        self.project.import_files(paths)
        questions = [question for path in paths for question in read_questions(path.with_suffix(".jsonl"))]
        yield from _figures("Unseen", self._scores(questions, BOTH))
        yield from self._adapted("Unseen", questions)

    def _adapted(self, name: str, questions: list[Question]) -> Iterator[Figure]:
        started = time.perf_counter()
        self.project.adapt()
        yield Figure(f"{name}: seconds to adapt", time.perf_counter() - started, 120, at_most=True)
        yield from _figures(f"{name} adapted", self._scores(questions, BOTH), ("p_at_1", "answer_set_f1"))

    def _import(self, *names: str) -> None:
        self.project.import_files([self.data / name for name in names])

    def _questions(self, name: str) -> list[Question]:
        return splits.questions(self.data, name, self.split)[:: self.every]

    def _films(self) -> list[Question]:
        return self._questions("metaqa")

    def _scores(self, questions: list[Question], settings: Settings) -> Scores:
        started = time.perf_counter()
        scores = self.project.evaluate(questions, settings)
        return scores | {"questions a second": len(questions) / (time.perf_counter() - started)}


def _figures(name: str, scores: Mapping[str, float], measures: Iterable[str] = ()) -> Iterator[Figure]:
    for measure in measures or scores:
        title = f"{name} {measure}"
        yield Figure(title, scores[measure], TARGETS.get(title), PEERS.get(title, ""))


def _with_its_set_f1(name: str, scores: Scores) -> Iterator[Figure]:
    yield from _figures(name, scores)
    yield Figure(f"{name}: P@1 less set F1", scores["p_at_1"] - scores["answer_set_f1"], 5, at_most=True)


def in_new_project(name: str, options: argparse.Namespace) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, Project.create(folder, weights=options.weights) as project:
        project.load_model()
        yield from getattr(Sets(project, options.data, options.every, options.split), name)()


def main() -> None:
    names = [name for name in vars(Sets) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, parents=[splits.SPLIT])
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--weights", type=Path, help="by default, the shipped ones")
    parser.add_argument("--sets", nargs="+", choices=names, default=names)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score every N-th question alone")
    options = parser.parse_args()
    if not options.data.is_dir():
        sys.exit(f"There is no data folder {options.data}. Name one with --data.")
    chosen = [name for name in options.sets if options.split == "test" or name not in TEST_ONLY]
    report("quality", (figure for name in chosen for figure in in_new_project(name, options)))


if __name__ == "__main__":
    main()
