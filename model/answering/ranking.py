"""Ranks retrieved sentences by similarity and term frequency (UTMCQA 23–26)."""

from collections.abc import Sequence

import numpy as np

from ...annotations import DocumentSentence
from ...annotations.inputs import Ranking
from ..runtime.model import Model
from ..term_frequency import term_scores


def sentence_scores(model: Model, question: str, sentences: Sequence[DocumentSentence]) -> np.ndarray:
    """A row for each sentence: its similarity, its term frequency, and the ranker's score from the two."""
    asked, *vectors = model.text_vectors([question, *(sentence.text for sentence in sentences)])
    terms = term_scores(question, [f"{sentence.title} {sentence.text}" for sentence in sentences])
    scores = np.stack([np.stack(vectors) @ asked, terms], 1)
    return np.hstack([scores, model.heads["ranker"](scores=scores[None])[0].T])


def ranked_sentences(
    model: Model, question: str, sentences: Sequence[DocumentSentence], ranking: Ranking
) -> list[DocumentSentence]:
    if len(sentences) < 2:
        return list(sentences)
    scores = sentence_scores(model, question, sentences)[:, 2 if ranking == "learned" else 1]
    return [sentences[place] for place in np.argsort(-scores, kind="stable")]
