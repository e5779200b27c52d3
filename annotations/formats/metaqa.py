"""MetaQA: facts as `head|relation|tail`, and questions as `who directed [Topic]<TAB>answer|answer`."""

import re
from collections.abc import Callable, Iterator

from ..knowledge import Fact
from ..question import Question
from . import fact_table
from .json_records import is_json
from .source import Source

_TOPIC = re.compile(r"\[(.+)\]")  # greedy, as a title may itself hold brackets


def recognises_facts(source: Source) -> bool:
    return _half_the_lines(source, lambda line: line.rstrip("| ").count("|") == 2 and "\t" not in line)


def recognises_questions(source: Source) -> bool:
    return _half_the_lines(source, lambda line: line.strip().count("\t") == 1 and bool(_TOPIC.search(line)))


def read_facts(source: Source) -> Iterator[Fact]:
    return fact_table.read(source, delimiter="|")


def read_questions(source: Source) -> Iterator[Question]:
    """Ids are the file's name and the question's number, such as `1hop_test-7`."""
    name = source.path.name.partition(".")[0]
    for count, (number, line) in enumerate(source.filled_lines(), 1):
        text, *cells = line.strip().split("\t")
        topic = _TOPIC.search(text)
        if not topic or len(cells) > 1:
            remedy = "Write it as: who directed [Topic]<TAB>answer|answer."
            source.report(number, f"{line[:80]!r} is not a MetaQA question. {remedy}")
            continue
        yield Question(
            text=(text[: topic.start()] + topic[1] + text[topic.end() :]).strip(),
            id=f"{name}-{count}",
            answers=tuple(answer.strip() for cell in cells for answer in cell.split("|") if answer.strip()),
            topic_entities=(topic[1],),
        )


def _half_the_lines(source: Source, fits: Callable[[str], bool]) -> bool:
    """Not all: a file with a broken line should get that line's message, and not be taken for plain text."""
    return not is_json(source) and 2 * sum(map(fits, source.sample)) >= len(source.sample)
