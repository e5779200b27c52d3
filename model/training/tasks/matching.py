"""The matcher's loss: the likelihood of the paths that reach the answer, among all the batch's relation names."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ....annotations import Hop
from ...network.layers import NEVER
from ...network.network import Network
from ...pieces import EncoderInput, View
from ...word_features import name_words, with_topic_masked
from ..data.path_questions import PathQuestion, Spellings

MISSING_HOP_WEIGHT = 0.2
MAX_PATHS = 3


def matching_losses(
    network: Network, batch: Sequence[PathQuestion], spellings: Spellings, chance: random.Random
) -> dict[str, Tensor]:
    paths = [(row, path) for row, question in enumerate(batch) for path in question.paths[:MAX_PATHS]]
    relations = dict.fromkeys(hop.relation for _, path in paths for hop in path)
    spelled = {relation: chance.choice(spellings.get(relation) or [Hop(relation)]) for relation in relations}
    names = list(dict.fromkeys(spelling.relation for spelling in spelled.values()))
    relation_names = len(names)
    names = list(dict.fromkeys([*names, *(kind for question in batch for kind in question.kinds)]))
    end, missing = 2 * len(names), 2 * len(names) + 1

    def column(hop: Hop) -> int:
        spelling = spelled[hop.relation]
        return names.index(spelling.relation) + len(names) * (hop.inverse != spelling.inverse)

    def rivals(question: PathQuestion, step: int) -> list[bool]:
        """The batch's relations, and one named like the kind just reached. A path cannot end before its first hop."""
        lures = question.kinds[step - 1 : step] if step else ()
        return [*2 * [place < relation_names or name in lures for place, name in enumerate(names)], step > 0, True]

    words, plain_words, mask = _encode(network, [with_topic_masked(q.sentence.words, q.topic) for q in batch], 0)
    topics = torch.tensor([1 + question.topic[0] for question in batch])
    named = _encode(network, [name_words(name) for name in names], 1)
    words, matches, hops, state = network.name_matcher(words, plain_words, mask, topics, *named)

    rows = torch.tensor([row for row, _ in paths])
    words, mask, matches, state = words[rows], mask[rows], matches[rows], state[rows]
    targets = pad_sequence([torch.tensor([*map(column, path), end]) for _, path in paths], True, missing)
    each = torch.arange(len(paths))
    used, likelihood, refusals = torch.zeros_like(mask), torch.zeros(len(paths)), []
    for step, target in enumerate(targets.t()):
        scores, pointer = network.hop_scorer(words, mask, matches, hops, state, used)
        scores = scores + ~torch.tensor([rivals(batch[row], step) for row, _ in paths]) * NEVER
        likelihood = likelihood + scores.log_softmax(1)[each, target] * (target != missing)
        # Without its right hop, a path should end in "missing", not in the least wrong hop.
        refusals.append(-scores.scatter(1, target[:, None], NEVER).log_softmax(1)[target < end, missing])
        taken = target.clamp(max=end - 1)
        state, spread = network.path_state(words, pointer, matches[each, :, taken], hops[taken], state)
        used = used + spread
    by_question = (likelihood + (rows != torch.arange(len(batch))[:, None]) * NEVER).logsumexp(1)
    return {"paths": -by_question.mean() / 2, "missing hop": MISSING_HOP_WEIGHT * torch.cat(refusals).mean()}


def _encode(network: Network, texts: Sequence[Sequence[str | None]], skip: int) -> tuple[Tensor, Tensor, Tensor]:
    """Padded vectors in and out of context, and their mask. `skip` is 1 to leave out the start token."""
    encoded = network.encoder.encode([EncoderInput(text) for text in texts], View.MATCHING)
    in_context, alone = ([vectors[skip:] for vectors in kind] for kind in encoded)
    mask = pad_sequence([torch.ones(len(vectors)) for vectors in alone], True)
    return pad_sequence(in_context, True), pad_sequence(alone, True), mask
