"""What QFE is told of each fact and sentence besides its words, and which of them the subgraph links."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from ..annotations import Evidence, name_key
from ..annotations.knowledge import bare_title
from ..annotations.sentence import Record
from .term_frequency import stems, term_scores

SENTENCE_FEATURES = 16
PAIR_FEATURES = 7
NAMED_IN_PART = 0.6  # the strength of a link by most of a title's words, against 1 for the title itself
_NAME = re.compile(r"(?<=[ (\"])[A-Z]\w+")


class PoolItem(Record, frozen=True):
    """Items of one `paragraph` stand together: a document's sentences, or the facts of one path."""

    evidence: Evidence
    paragraph: int
    carried: float = 0.0  # the score of the best proposal whose path runs through it
    on_best_path: bool = False

    @property
    def title(self) -> str:
        return self.evidence.sentence.title if self.evidence.sentence else ""


def pool_features(question: str, pool: Sequence[PoolItem]) -> tuple[np.ndarray, np.ndarray]:
    """A row for each item; and (kinds, items, items).

    The kinds: same paragraph, next, names, is named by, shares a name, repeats, is repeated by.
    """
    asked = name_key(question)
    titles = {item.title: name_key(bare_title(item.title)) for item in pool}
    texts = [name_key(item.evidence.text) for item in pool]
    paragraphs = np.array([item.paragraph for item in pool])
    together = paragraphs[:, None] == paragraphs
    follows = together & np.eye(len(pool), k=1, dtype=bool)

    column = {title: place for place, title in enumerate(titles)}
    named = _how_named(titles.values(), [asked, *texts])[:, [column[item.title] for item in pool]]
    mentions = named[1:] * ~together
    pairs = [together & ~np.eye(len(pool), dtype=bool), follows, mentions, mentions.T]
    covers = _covered_words(question, pool)
    repeats = (covers > 0) @ covers.T / np.maximum(covers.sum(1), 1) * ~np.eye(len(pool), dtype=bool)
    pairs += [_shared_names(question, pool) * ~together, repeats, repeats.T]

    titled = [f"{titles[item.title]} {text}" for item, text in zip(pool, texts, strict=True)]
    terms, asked_pairs = term_scores(asked, titled), set(pairwise(asked.split()))
    positions = np.array([item.evidence.sentence.position if item.evidence.sentence else -1 for item in pool])
    carried, on_best_path = np.array([(item.carried, item.on_best_path) for item in pool], float).T
    features = [
        np.where(positions < 0, ~follows.any(0), positions == 0),
        positions == 1,
        positions < 0,
        named[0],
        term_scores(asked, texts),
        terms,
        terms / max(terms.max(), 1e-6),
        (together * terms).max(1),
        [len(asked_pairs.intersection(pairwise(text.split()))) / max(1, len(asked_pairs)) for text in texts],
        [any(word.isdigit() for word in text.split()) for text in texts],
        carried,
        on_best_path,
        carried * on_best_path,
        np.tanh((covers * (pairs[0] @ covers == 0)).sum(1) / 2),  # what the rest of its paragraph lacks
        [bool(item.title) and not item.evidence.text.rstrip('" ').endswith(".") for item in pool],  # cut mid-sentence
        [min(1, len(text.split()) / 60) for text in texts],
    ]
    return np.array(features, np.float32).T, np.array(pairs, np.float32)


def plausibility(question: str, pool: Sequence[PoolItem]) -> np.ndarray:
    """Log-odds of being evidence, by words and links alone. The weights were fitted on HotpotQA's training part."""
    features, (together, _, _, is_named, shares, *_) = pool_features(question, pool)
    opens, _, _, title_asked, own_terms, _, relative_terms, paragraph_terms, *_ = features.T
    leads_on = (relative_terms**2 + title_asked) / 2
    return (
        0.4 * opens + 1.8 * title_asked - np.log1p(together.sum(1)) - 5.1
        + 3.3 * own_terms / max(own_terms.max(), 1e-6) + 1.3 * paragraph_terms / max(paragraph_terms.max(), 1e-6)
        + 1.5 * (is_named * leads_on).max(1) + 1.5 * (shares * leads_on).max(1)
    )  # fmt: skip


def within_words(pool: Sequence[PoolItem], scores: np.ndarray, words: float) -> list[int]:
    """The best items, up to the one that passes `words`, in the pool's order."""
    order = np.argsort(-scores, kind="stable")
    sizes = np.array([len(pool[index].evidence.text.split()) for index in order])
    return sorted(order[sizes.cumsum() - sizes < words].tolist())


def _how_named(names: Collection[str], texts: Sequence[str]) -> np.ndarray:
    """(texts, names), both as `name_key` gives them."""
    named, parts = np.zeros((len(texts), len(names))), [set(name.split()) for name in names]
    for row, text in zip(named, texts, strict=True):
        words = set(text.split())
        for place, (name, own) in enumerate(zip(names, parts, strict=True)):
            if not own.isdisjoint(words) and (share := len(own & words) / len(own)) >= 0.5:
                row[place] = 1 if f" {name} " in f" {text} " else NAMED_IN_PART * share
    return named


def _covered_words(question: str, pool: Sequence[PoolItem]) -> np.ndarray:
    """(items, the question's stems): those that the text adds to its title, each less the more items hold it."""
    asked = sorted(stems(question))
    holds, titled = (
        np.array([[stem in own for stem in asked] for own in map(stems, texts)], bool)
        for texts in ([item.evidence.text for item in pool], [item.title for item in pool])
    )
    return (holds & ~titled) / np.sqrt(np.maximum(holds.sum(0), 1))


def _shared_names(question: str, pool: Sequence[PoolItem]) -> np.ndarray:
    """Capitalised words that the question lacks, each counting less the more items hold it."""
    asked = set(_NAME.findall(f" {question}"))
    held = [set(_NAME.findall(f" {item.evidence.text}")) - asked for item in pool]
    column = {name: place for place, name in enumerate(sorted(set().union(*held)))}
    holds = np.zeros((len(pool), len(column)), np.float32)
    for row, names in zip(holds, held, strict=True):
        row[[column[name] for name in names]] = 1
    return np.minimum(1, holds / holds.sum(0) @ holds.T)
