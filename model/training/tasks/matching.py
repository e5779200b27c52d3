"""The matcher's loss: the likelihood of the paths that reach the answer, among all the batch's relation names."""

import random
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ....annotations import Hop
from ...network.layers import NEVER, padded_rows
from ...network.network import Network
from ...operators import BOUNDS, COMPARISONS, COUNTING_WORDS, EXTREMES, OPERATORS
from ...pieces import EncoderInput, View, padded
from ...relation_names import name_words
from ...word_features import with_topic_masked
from ..data.path_questions import PathQuestion
from ..data.schemas import Vocabulary
from . import Lesson, Losses

MAX_PATHS = 3
RIVAL_ATTRIBUTES = 0.35  # the share of the batch's that a set of entities is taken to have


class Choices:
    """The columns of one group: each operator with each hop, then ending, then "the right hop is missing"."""

    def __init__(self, batch: Sequence[PathQuestion], vocabulary: Vocabulary, chance: random.Random) -> None:
        hops = [hop for question in batch for path in question.paths[:MAX_PATHS] for hop in path]
        rivals = [hop for question in batch for step in question.rivals for hop in step]
        self.spelled, self.chance = vocabulary.spelled(hops + rivals, chance), chance
        tails = {self.spelled(hop).relation: vocabulary.tails.get(hop.relation, "entities") for hop in hops}
        lures = [kind for question in batch for kind in question.kinds]
        lures += [self.spelled(hop).relation for hop in rivals]
        self.names = list(dict.fromkeys([*tails, "", *lures]))
        self.tails = np.array(2 * [tails.get(name, "") if name else "" for name in self.names])
        self.hops = len(self.tails)
        self.forwards = np.arange(self.hops) < len(self.names)
        self.end = len(OPERATORS) * self.hops
        self.missing = self.end + 1

    def column(self, hop: Hop) -> int:
        hop = self.spelled(hop)
        return (
            OPERATORS.index(hop.operator) * self.hops + hop.inverse * len(self.names) + self.names.index(hop.relation)
        )

    def targets(self, path: Sequence[Hop]) -> list[int]:
        return [*map(self.column, path), self.end] if path else [self.missing]

    def offered(self, question: PathQuestion, path: Sequence[Hop], step: int) -> np.ndarray:
        offered = np.zeros((len(OPERATORS), self.hops), bool)
        offered[0] = (self.tails != "") & (self.forwards | (step not in question.vague))
        for kind in question.kinds[step - 1 : step] if step else ():  # a lure: named like the kind just reached
            offered[0, self.names.index(kind) :: len(self.names)] = True
        to_come = [hop for hop in path[step:] if hop.operator]
        if to_come and (step or path[0].operator):
            self._offer_operators(offered, to_come, bool(question.other_mentions))
        may_count = step and COUNTING_WORDS.intersection(word.lower() for word in question.sentence.words)
        has_counted = any(hop.operator == "count" for hop in path[:step])
        offered[OPERATORS.index("count"), self.names.index("")] = bool(may_count) and not has_counted
        found = [hop for hops in (path[step : step + 1], *question.rivals[step : step + 1]) for hop in hops]
        offered.flat[list(map(self.column, found))] = True
        return np.append(offered, [step > 0, True])

    def _offer_operators(self, offered: np.ndarray, to_come: Sequence[Hop], names_another: bool) -> None:
        """As in a run, an operator is on offer only while the question has a condition of its family unmet."""
        pending = {hop.operator for hop in to_come}
        held = np.array([self.chance.random() < RIVAL_ATTRIBUTES for _ in self.tails])
        held[[self.column(hop) % self.hops for hop in to_come]] = True
        held &= self.forwards | (self.tails == "entities")
        for family in (EXTREMES, BOUNDS, dict.fromkeys(BOUNDS, ("between",))):
            if any(pending.intersection(operators) for operators in family.values()):
                for tails, operators in family.items():
                    offered[list(map(OPERATORS.index, operators))] |= held & (self.tails == tails)
        compares = names_another and any(pending.intersection(operators) for operators in COMPARISONS.values())
        if compares or pending & {"with", "without", "except"}:
            offered[[OPERATORS.index("with"), OPERATORS.index("without")]] = held & (self.tails == "entities")
            offered[OPERATORS.index("except"), self.names.index("")] = True


class MatchingBatch(NamedTuple):
    questions: list[list[str | None]]
    topics: np.ndarray
    names: list[str]
    rows: np.ndarray  # each path's question
    targets: np.ndarray  # (paths, steps): columns as in `Choices`, over all `names`; -1 past a path's end
    offered: np.ndarray  # (paths, steps, columns)
    worded: np.ndarray  # (paths, steps): whether the question says what that step is


def matching_lesson(groups: Sequence[tuple[Sequence[PathQuestion], Vocabulary]], chance: random.Random) -> Lesson:
    """A question's rivals are the relations of its own group."""
    all_choices = [Choices(questions, vocabulary, chance) for questions, vocabulary in groups]
    names = [name for choices in all_choices for name in choices.names]
    columns = np.arange(len(OPERATORS) * 2 * len(names) + 2)
    batch, rows, targets, offered, worded, first = [], [], [], [], [], 0
    for (questions, _), choices in zip(groups, all_choices, strict=True):
        own = np.append(columns[:-2].reshape(-1, len(names))[:, first : first + len(choices.names)], columns[-2:])
        first += len(choices.names)
        for question in questions:
            for path in question.paths[:MAX_PATHS]:
                rows.append(len(batch))
                targets.append(own[choices.targets(path)])
                steps = range(len(targets[-1]))
                offered.append(np.zeros((len(steps), len(columns)), bool))
                offered[-1][:, own] = [choices.offered(question, path, step) for step in steps]
                worded.append(np.array([step not in question.vague for step in steps]))
            batch.append(question)
    masked = [with_topic_masked(question.sentence.words, question.topic) for question in batch]
    topics = np.array([1 + question.topic[0] for question in batch])
    arrays = np.array(rows), padded(targets, -1), padded(offered), padded(worded)
    return partial(_losses, MatchingBatch(masked, topics, names, *arrays))


def _losses(batch: MatchingBatch, network: Network) -> Losses:
    topics, rows, targets, offered, worded = map(torch.as_tensor, (batch.topics, *batch[3:]))
    words, plain_words, mask = _encode(network, batch.questions, 0)
    named = _encode(network, [name_words(name) for name in batch.names], 1)
    words, matches, asks, hops, operators, state = network.name_matcher(words, plain_words, mask, topics, *named)

    words, mask, matches, asks, state = words[rows], mask[rows], matches[rows], asks[rows], state[rows]
    each, used, likelihood = torch.arange(len(rows)), torch.zeros_like(mask), torch.zeros(len(rows))
    refusable, refused = (targets >= 0) & (targets < len(hops)) & worded, torch.zeros(())
    for step, target in enumerate(targets.clamp(min=0).unbind(1)):
        onward, endings, pointer = network.hop_scorer(words, mask, matches, asks, hops, state, used)
        scores = torch.cat([onward.flatten(1), endings], 1) + ~offered[:, step] * NEVER
        likelihood = likelihood + scores.log_softmax(1).gather(1, target[:, None])[:, 0] * (targets[:, step] >= 0)
        # Without its right hop, a path should end in "missing", not in the least wrong hop.
        refused = refused - scores.scatter(1, target[:, None], NEVER).log_softmax(1)[:, -1] @ refusable[:, step].float()
        operator, hop = target // len(hops) % len(OPERATORS), target % len(hops)
        match = matches[each, :, hop] + asks[each, :, operator]
        state, spread = network.path_state(words, pointer, match, hops[hop] + operators[operator], state)
        used = used + spread
    by_question = (likelihood + (rows != torch.arange(len(topics))[:, None]) * NEVER).logsumexp(1)
    return {"paths": -by_question.mean(), "missing hop": refused / refusable.sum().clamp(min=1)}


def _encode(network: Network, texts: Sequence[Sequence[str | None]], skip: int) -> tuple[Tensor, Tensor, Tensor]:
    """Padded vectors in and out of context, and their mask. `skip` is 1 to leave out the start token."""
    encoded = network.encoder.encode([EncoderInput(text) for text in texts], View.MATCHING)
    mask = torch.as_tensor(padded([np.ones(1 + len(text) - skip, np.float32) for text in texts]))
    return padded_rows(encoded[0])[:, skip:], padded_rows(encoded[1])[:, skip:], mask
