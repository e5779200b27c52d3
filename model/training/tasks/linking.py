"""The QA link's loss: the likelihood of the answer among candidates whose paths are each wrong in one way."""

import random
from collections.abc import Sequence
from functools import partial

import torch
from msgspec.structs import replace

from ....annotations import Hop
from ...network.network import Network
from ...packed_input import PackedInput, pack
from ...pieces import Pieces, View
from ...word_features import question_word
from ..data.path_questions import PathQuestion
from ..data.schemas import Vocabulary
from . import Lesson, Losses

RIVALS = 3


def link_lesson(
    batch: Sequence[PathQuestion], vocabulary: Vocabulary, names: Sequence[str], pieces: Pieces, chance: random.Random
) -> Lesson:
    """`names` stand in where an answer's is unknown."""
    spelled = vocabulary.spelled((hop for question in batch for hop in question.paths[0]), chance)
    answered = [
        (question, question.answer or chance.choice(names), tuple(map(spelled, question.paths[0])))
        for question in batch
        if question.paths[0]
    ]
    packed, answers = [], []
    for question, answer, path in answered:
        candidates = {path: answer}
        for _, name, other in chance.choices(answered, k=RIVALS):
            wrong = _spoilt(path, other, chance)
            if wrong and wrong not in question.paths:
                keeps_the_type = wrong[-1] == path[-1] or not question.answer
                candidates.setdefault(wrong, answer if keeps_the_type and question.answer else name)
        order = chance.sample(list(candidates), len(candidates))
        words = question.sentence.words
        packed.append(pack(words, question_word(words), [(candidates[p], p) for p in order], pieces))
        answers.append(order.index(path))
    return partial(_losses, packed, answers)


def _losses(packed: Sequence[PackedInput], answers: Sequence[int], network: Network) -> Losses:
    losses = []
    encoded, _ = network.encoder.encode([one.words for one in packed], View.READING)
    for one, vectors, answer in zip(packed, encoded, answers, strict=True):
        candidates = (torch.as_tensor(one.means) @ vectors).reshape(-1, 2 * vectors.shape[1])
        if answer < len(candidates):
            losses.append(-network.qa_link(vectors[one.slot], candidates).log_softmax(0)[answer])
    return {"link": torch.stack(losses).mean()} if losses else {}


def _spoilt(path: tuple[Hop, ...], other: tuple[Hop, ...], chance: random.Random) -> tuple[Hop, ...]:
    place, stranger = chance.randrange(len(path)), replace(other[-1], operator="")
    swapped = replace(stranger, operator=path[place].operator) if path[place].relation else stranger
    return chance.choice([
        (*path[:-1], stranger), (*path[:-1], stranger), (*path[:place], swapped, *path[place + 1 :]),
        (*path[:place], *path[place + 1 :]), (*path, stranger), (*path, chance.choice(path)), path[::-1],
    ])  # fmt: skip
