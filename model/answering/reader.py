"""Reads the answer from the chain and the question. Nothing else is encoded, so nothing else can be its cause."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...annotations import Answer, Sentence
from ...annotations.trace import AnswerType
from ..decoding import rounded, softmax
from ..pieces import View
from ..pool_features import PoolItem
from ..pool_layout import ANSWER_TYPES, Layout, lay_out, spelt, worded
from ..runtime.hub_reader import ExportedReader
from ..runtime.model import Model
from .screening import sentence_inputs

MAX_SPAN_WORDS, LIKELY_FIRSTS = 24, 8
JUDGEMENTS: tuple[AnswerType, ...] = ("yes", "no", "none")  # in the order of `VERDICTS`
# Added to their log-odds. A picked chain looks more to the point than those that taught "none".
LEANINGS = (0.4, 0.0, 1.0)
OWN_SHARE = 0.4  # of a judgement, beside a hub reader


class Reading(NamedTuple):
    probabilities: dict[AnswerType, float]
    span: Answer  # of the chain. Its score, like the choice's, is its probability given that type
    choice: Answer  # a span of the question


def read(model: Model, question: Sentence, chain: Sequence[PoolItem], hub: ExportedReader | None = None) -> Reading:
    """By the model's own answer layer, unless a `hub` reader is given."""
    pool, reader = worded(question, chain), hub or model
    layout = lay_out(pool, reader.encoder.pieces, together=True)
    arrays = sentence_inputs(pool, layout, reader.encoder.encode(layout.inputs, View.READING)[0])
    joined = {} if hub else {"x": model.heads["sentence_layer"](**arrays)[0], "features": arrays["features"]}
    types, ends = reader.heads["answer_layer"](vectors=arrays["vectors"], owners=arrays["owners"], **joined)
    span, choice = (_best_span(ends[0], rows, layout, pool.words) for rows in (layout.texts > 0, layout.texts == 0))
    return Reading(dict(zip(ANSWER_TYPES, rounded(softmax(types[0])), strict=True)), span, choice)


def judge(model: Model, claim: Sentence, chain: Sequence[PoolItem], hub: ExportedReader | None = None) -> Reading:
    """`read`, where only a judgement can answer. The two readers err differently there, so both have a say."""
    own = read(model, claim, chain)
    readings = own, read(model, claim, chain, hub) if hub else own
    odds = np.log([[reading.probabilities[kind] + 1e-4 for kind in JUDGEMENTS] for reading in readings])
    judged = rounded(softmax(np.array([OWN_SHARE, 1 - OWN_SHARE]) @ odds + LEANINGS))
    return own._replace(probabilities=dict.fromkeys(ANSWER_TYPES, 0.0) | dict(zip(JUDGEMENTS, judged, strict=True)))


def _best_span(ends: np.ndarray, rows: np.ndarray, layout: Layout, words: Sequence[list[str]]) -> Answer:
    """Within one text. Places that spell the same answer add up, as they do in training."""
    firsts, lasts = softmax(ends[rows, 0]), softmax(ends[rows, 1])
    numbers, places = layout.texts[rows].tolist(), layout.places[rows].tolist()
    scores: dict[str, float] = {}
    for first in np.argsort(-firsts, kind="stable")[:LIKELY_FIRSTS].tolist():
        for last in range(first, min(first + MAX_SPAN_WORDS, len(lasts))):
            if numbers[last] == 0 and last > first and words[0][places[last]] == "or":
                break  # a choice is one option, and not both
            if numbers[last] == numbers[first]:
                text = spelt(words[numbers[first]][places[first] : places[last] + 1])
                scores[text] = scores.get(text, 0) + float(firsts[first] * lasts[last])
    best = max(scores, key=scores.__getitem__)
    return Answer(best, round(scores[best], 4))
