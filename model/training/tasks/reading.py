"""QFE's losses: the screening of a whole pool, and the evidence chain with its coverage penalty."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from ...network.layers import NEVER
from ...network.network import Network
from ...pieces import View, padded
from ...pool_layout import SHORTLIST_PIECES, WordedPool, lay_out, shortlisted, worded
from ..data.reading_questions import ReadingQuestion
from . import Lesson, Losses
from .answers import answers_lesson
from .pools import Encoded, encoded

NOT_EVIDENCE = 99  # in place of a turn in the chain
SHORTLIST_NOISE = 1.0  # on the screener's log-odds, which are surer on questions that it has been trained on


class Extraction(NamedTuple):
    pool: WordedPool
    turns: np.ndarray  # of each item. Items with the same turn may be picked in any order
    noise: np.ndarray
    room: int


def reading_lesson(
    batch: Sequence[ReadingQuestion], chance: random.Random, vary: Callable[[WordedPool], WordedPool]
) -> Lesson:
    extractions = []
    for example in batch:
        if example.evidence and not example.is_chain_alone:
            turns = np.full(len(example.pool), NOT_EVIDENCE)
            turns[list(example.evidence)] = range(len(example.evidence)) if example.in_order else 0
            noise = np.array([chance.gauss(0, SHORTLIST_NOISE) for _ in turns])
            room = round(SHORTLIST_PIECES * chance.uniform(0.7, 1.4))
            extractions.append(Extraction(vary(worded(example.sentence, example.pool)), turns, noise, room))
    return partial(_losses, extractions, answers_lesson(batch, chance, vary))


def _losses(batch: Sequence[Extraction], answers: Lesson, network: Network) -> Losses:
    if not batch:
        return answers(network)
    pieces = network.encoder.pieces
    whole = _encoded(network, [one.pool for one in batch], View.SCREENING)
    _, screened = network.screener(*whole.arguments)
    losses = {"screening": _independent_loss(screened, _turns([one.turns for one in batch]), whole.present)}

    listed = [
        shortlisted(pool, scores[: len(turns)] + noise - NEVER * (turns != NOT_EVIDENCE), pieces, room)
        for (pool, turns, noise, room), scores in zip(batch, screened.detach().cpu().numpy(), strict=True)
    ]
    short = _encoded(network, [one.pool.only(items) for one, items in zip(batch, listed, strict=True)], View.READING)
    turns = [one.turns[items] for one, items in zip(batch, listed, strict=True)]
    x, odds = network.sentence_layer(*short.arguments)
    losses["sentences"] = _independent_loss(odds, _turns(turns), short.present)
    asked = torch.as_tensor(padded([np.ones(1 + len(one.pool.words[0]), np.float32) for one in batch]))
    step = partial(
        network.extractor, x, odds + (1 - short.present) * NEVER, short.pairs, short.vectors[:, : asked.shape[1]], asked
    )
    longest = max(int((own != NOT_EVIDENCE).sum()) for own in turns)
    return losses | _chain_losses(step, _turns(turns), longest, torch.zeros_like(x[:, 0])) | answers(network)


def _encoded(network: Network, pools: Sequence[WordedPool], view: View) -> Encoded:
    layouts = [lay_out(pool, network.encoder.pieces, together=view == View.READING) for pool in pools]
    return encoded(network.encoder, pools, layouts, view)


def _turns(turns: Sequence[np.ndarray]) -> Tensor:
    return torch.as_tensor(padded(turns, NOT_EVIDENCE))


def _independent_loss(odds: Tensor, turns: Tensor, present: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(odds, (turns != NOT_EVIDENCE).float(), present, reduction="sum") / len(odds)


def _chain_losses(step: Callable[..., tuple[Tensor, ...]], turns: Tensor, longest: int, z: Tensor) -> Losses:
    """Each step takes the likeliest of the gold sentences whose turn it is, and the last takes the end."""
    picked = last = torch.zeros(turns.shape)
    going, attended = torch.ones(len(turns)), torch.zeros(())
    evidence = coverage = torch.zeros(())
    for _ in range(longest + 1):
        scores, attention, z = step(z, picked, last)
        left = torch.where(picked > 0, NOT_EVIDENCE, turns)
        turn = left.amin(1, keepdim=True)
        right = torch.cat([(left == turn) & (turn != NOT_EVIDENCE), turn == NOT_EVIDENCE], 1)
        likelihood, pick = (scores + ~right * NEVER).max(1)
        evidence = evidence - (likelihood * going).mean()
        coverage = coverage + (attended.minimum(attention).sum(1) * going).mean()
        attended, last = attended + attention, one_hot(pick, right.shape[1])[:, :-1].float()
        picked, going = picked + last, going * last.sum(1)
    return {"evidence": evidence, "coverage": coverage}
