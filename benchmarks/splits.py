"""A data set's test questions, or those that training holds back for choosing weights and settings."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from hoplens.annotations import Question
from hoplens.annotations.formats import read_questions
from hoplens.model.training.data.files import json_lines
from hoplens.model.training.data.knowledge_sets import METAQA_HELD_BACK
from hoplens.model.training.data.reading_sets import CLAIMS_HELD_BACK, WIKI_HELD_BACK
from hoplens.model.training.data.web_questions import WebQuestions

SPLIT = argparse.ArgumentParser(add_help=False)
SPLIT.add_argument("--split", choices=("test", "validation"), default="test")


def questions(data: Path, name: str, split: str) -> list[Question]:
    return _test(data / name) if split == "test" else _held_back(data / name)


def _test(folder: Path) -> list[Question]:
    path = folder / ("test_sample.jsonl.gz" if folder.name == "metaqa" else "test.jsonl.gz")
    given = list(read_questions(path))
    if folder.name != "cwq":
        return given
    overlaps = {record["ID"]: record["overlaps_train"] for record in json_lines(path)}
    return [replace(question, kind="overlap" if overlaps[question.id] else "no overlap") for question in given]


def _held_back(folder: Path) -> list[Question]:
    match folder.name:
        case "metaqa":
            return [
                replace(question, id=f"{hops}-{question.id}", kind=f"{hops}-hop", topic_entities=())
                for hops in (1, 2, 3)
                for question in list(read_questions(folder / f"{hops}hop_train.txt.gz"))[-METAQA_HELD_BACK:]
            ]
        case "cwq":
            return list(WebQuestions(folder).questions(held_back=True))
        case "hotpotqa":
            return list(read_questions(folder / "valid.jsonl.gz"))
        case name:
            count = {"2wiki": WIKI_HELD_BACK, "fever": CLAIMS_HELD_BACK}[name]
            return list(read_questions(folder / "train.jsonl.gz"))[-count:]
