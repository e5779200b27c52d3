"""Seeded random records through each writer and back, and damaged files through each reader."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest
from msgspec.structs import replace

from hoplens.annotations import Document, Fact, HoplensError, Question, Relation, Sentence, Span, Token
from hoplens.annotations.formats import WRITERS, Problems, open_records, write_records
from hoplens.annotations.validation import check_labels

WORDS = (
    "Ada", "北京", "🚀", "é", "e\u0301", '"', "'s", "(", ")", "#", "_", "-", "O", "B-PER", "NA", "007", "1e5", "=1+1",
    "<b>", "a|b", ",", ";", "\\n", "%", "{", "-DOCSTART-x",
)  # fmt: skip
GAPS = (" ", " ", " ", "", "  ", "\u00a0", "\t")
HELD = {
    "jsonl": "text words entities relations constituents tree", "conllu": "words tree", "ptb": "words constituents",
    "docbin": "text words entities tree", "label-studio": "text marks arrows", "doccano": "text marks arrows",
    "brat": "text marks arrows", **dict.fromkeys(("conll", "iob1", "iob2", "bilou"), "words entities"),
}  # fmt: skip


def random_sentence(chance):
    text, tokens, size = "", [], chance.randint(1, 9)
    order = chance.sample(range(size), size)
    heads = {word: chance.choice(order[:place]) if place else -1 for place, word in enumerate(order)}
    for index in range(size):
        text += chance.choice(GAPS) * bool(index) + (word := chance.choice(WORDS))
        dependency = "root" if heads[index] < 0 else chance.choice(("obj", "nmod:poss"))
        tokens.append(
            Token(len(text) - len(word), len(text), chance.choice(("X", "NOUN")), (), heads[index], dependency)
        )
    cuts = sorted({0, size, *chance.choices(range(size), k=3)})
    entities = tuple(Span(*ends, chance.choice(("PER", "地"))) for ends in pairwise(cuts) if chance.random() < 0.7)
    relations = tuple(Relation(a.range, b.range, "near") for a, b in zip(entities[1:], entities, strict=False))
    phrases = (Span(0, size, "S"), *(replace(span, label="NP") for span in entities))
    return Sentence(text, tuple(tokens), entities, relations, phrases, confirmed=("entities",))


def view(sentence, names):
    def characters(start, end):
        return sentence.tokens[start].start, sentence.tokens[end - 1].end

    derived = {
        "tree": [(token.pos, token.head, token.dependency) for token in sentence.tokens],
        "marks": [(characters(*span.range), span.label) for span in sentence.entities],
        "arrows": [(characters(*one.head), characters(*one.tail), one.label) for one in sentence.relations],
    }
    return [derived[name] if name in derived else getattr(sentence, name) for name in names.split()]


def random_records(kind, chance):
    def name():
        return " ".join(chance.choices(WORDS, k=chance.randint(1, 3)))

    make = {
        "sentences": lambda: random_sentence(chance),
        "facts": lambda: Fact(name(), name(), name()),
        "documents": lambda: Document(name(), f"{name()}\r\n{name()}", extras='{"url":"u"}'),
        "questions": lambda: Question(name(), name(), (name(),), extras='{"level":[1.0]}'),
    }
    return [make[kind]() for _ in range(12)]


def written(writer, records, folder):
    path = folder / f"out{writer.suffixes[0] if writer.suffixes else ''}"
    return path, write_records(path, records, writer.kind, writer.name)


each_writer = pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: f"{writer.kind}-{writer.name}")


@each_writer
def test_what_a_format_holds_comes_back(writer, tmp_path_factory):
    for seed in range(40):
        records = random_records(writer.kind, random.Random(seed))
        path, _ = written(writer, records, tmp_path_factory.mktemp("trip"))
        found = list(open_records(path, writer.kind, writer.name).records)
        if writer.kind == "sentences":
            records, found = ([view(one, HELD[writer.name]) for one in some] for some in (records, found))
        assert found == records, seed


@each_writer
def test_a_damaged_file_gives_valid_records_or_a_message(writer, tmp_path):
    chance = random.Random(0)
    path, _ = written(writer, random_records(writer.kind, chance)[:3], tmp_path)
    path = next(path.glob("*.ann")) if writer.is_folder else path
    whole, read = path.read_bytes(), 0
    for _ in range(150):
        start, other = chance.randrange(len(whole)), chance.randrange(len(whole))
        path.write_bytes(
            whole[:start] + whole[other : other + chance.randrange(6)] + whole[start + chance.randrange(6) :]
        )
        with suppress(HoplensError):
            for record in open_records(path, problems=Problems(are_skipped=True)).records:
                read += 1
                if isinstance(record, Sentence):
                    check_labels(record)
    assert read
