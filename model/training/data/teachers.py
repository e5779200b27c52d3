"""Other models label text for which public labels are thin. What they make is model-labelled, and is kept for reuse."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from pathlib import Path

import msgspec
import numpy as np
import torch
from filelock import FileLock
from msgspec.structs import replace
from torch import Tensor
from transformers import AutoModelForTokenClassification

from ....annotations import Sentence
from ....annotations.formats import write_whole
from ....annotations.formats.tag_schemes import spans_from_tags
from ...hub import encoder_folder
from ...network.encoder import half_precision, pieces_of
from ...network.layers import gather_rows
from ...pieces import EncoderInput
from ...spacy_source import SpacySource

Teacher = Callable[[str, Sequence[Sentence]], list[Sentence]]


def taught(teacher: Teacher, name: str, sentences: Sequence[Sentence], folder: Path) -> list[Sentence]:
    """`teacher`'s labels, from `folder` if it has labelled the same sentences before."""
    key = blake2b(msgspec.json.encode([name, [sentence.words for sentence in sentences]]), digest_size=8).hexdigest()
    path = folder / f"{teacher.__name__}-{key}.json"
    with FileLock(path.with_suffix(".lock")):  # several processes may want the same labels
        if not path.exists():
            write_whole(path, [msgspec.json.encode(teacher(name, sentences)).decode()])
    return msgspec.json.decode(path.read_bytes(), type=list[Sentence])


@torch.no_grad()
def hub_entities(name: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """From a token classifier with IOB tags. Each span has the confidence of its least sure word."""
    folder = encoder_folder(name)
    model = AutoModelForTokenClassification.from_pretrained(folder, use_safetensors=True).eval()

    def classify(arrays: dict[str, np.ndarray]) -> tuple[Tensor, Tensor]:
        pieces, present, firsts = (torch.from_numpy(arrays[key]) for key in ("pieces", "present", "firsts"))
        return gather_rows(model(pieces, present).logits.float(), firsts).softmax(-1).max(-1)

    inputs = [EncoderInput(_capitalised(sentence)) for sentence in sentences]
    labelled = []
    with half_precision(model.device):
        results = pieces_of(folder, model.config).encode(inputs, classify)
    for sentence, chances, tags in zip(sentences, *results, strict=True):
        spans = spans_from_tags([model.config.id2label[tag] for tag in tags[1:].tolist()])
        entities = tuple(replace(s, confidence=chances[1:][s.start : s.end].min().item()) for s in spans)
        labelled.append(Sentence(sentence.text, sentence.tokens, entities))
    return labelled


def spacy_syntax(name: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """POS tags and dependencies from an installed spaCy pipeline."""
    analysed = SpacySource(name).analyze(sentences, ("pos", "dependencies"))
    return [replace(sentence, confirmed=("pos", "dependencies")) for sentence in analysed]


def _capitalised(sentence: Sentence) -> list[str]:
    """A teacher that learnt on news leans on capitals, so proper nouns get theirs back."""
    return [
        word.capitalize() if token.pos == "PROPN" and (word.islower() or (word.isupper() and len(word) > 4)) else word
        for word, token in zip(sentence.words, sentence.tokens, strict=True)
    ]
