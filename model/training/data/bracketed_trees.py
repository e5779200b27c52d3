"""Penn Treebank files, as words and labelled spans."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ....annotations import Sentence, sentence_from_words
from ....annotations.formats.brackets import parse, tree_texts
from .files import content

PUNCTUATION = (",", ":", "``", "''", ".")  # the tags that EVALB leaves out


def bracketed_trees(path: Path) -> Iterator[Sentence]:
    """Traces and function tags go, as is usual in parsing. Of the tags, punctuation is kept."""
    for _, text in tree_texts(enumerate(content(path).split("\n"))):
        if text.startswith("(") and (tree := parse(text)).words:
            sentence = sentence_from_words(tree.words)
            tagged = zip(sentence.tokens, tree.tags, strict=True)
            tokens = tuple(replace(token, pos="PUNCT") if tag in PUNCTUATION else token for token, tag in tagged)
            yield Sentence(sentence.text, tokens, constituents=tree.constituents, confirmed=("constituents",))
