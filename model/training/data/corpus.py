"""The training paragraphs as one collection: a source of distractors, and of names to swap."""

import math
import random
import string
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from ....annotations import Document, name_key
from ....annotations.knowledge import readable_title
from ...pieces import GLUED
from ...pool_layout import WordedPool

COMMON = 400  # a word in more documents finds none
RARE_NAME = 25  # a commoner one, such as a country's, may carry knowledge that the answer needs


class Corpus:
    def __init__(self, documents: Iterable[Document]) -> None:
        self.by_title = {document.title: document for document in documents}
        self._holding: dict[str, list[str]] = defaultdict(list)
        for title, document in self.by_title.items():
            for word in set(name_key(f"{readable_title(title)} {document.text}").split()):
                self._holding[word].append(title)

    def like(self, text: str, count: int, besides: Iterable[Document] = ()) -> list[Document]:
        """Those that share the most rare words with `text`."""
        scores = Counter[str]()
        for word in dict.fromkeys(name_key(text).split()):
            if 0 < len(titles := self._holding.get(word, ())) <= COMMON:
                scores.update(dict.fromkeys(titles, round(10 * math.log(1 + len(self.by_title) / len(titles)))))
        for document in besides:
            del scores[document.title]
        return [self.by_title[title] for title, _ in scores.most_common(count)]

    def with_names_swapped(self, pool: WordedPool, chance: random.Random) -> WordedPool:
        """Each rare name becomes another throughout, so that a question that is seen again cannot be recalled."""
        new: dict[str, str] = {}

        def swapped(word: str) -> str:
            name = word.removeprefix(GLUED)
            if name not in self._is_name:
                return word
            if name not in new:
                new[name] = chance.choice(self._names)
            return word.removesuffix(name) + new[name]

        return pool._replace(words=[list(map(swapped, words)) for words in pool.words])

    @cached_property
    def _names(self) -> list[str]:
        """Rare words of titles that no document writes in lower case."""
        in_text = {word for document in self.by_title.values() for word in document.text.split()}
        in_text = {word.strip(string.punctuation) for word in in_text}
        titled = {word for title in self.by_title for word in title.split() if word.isalpha() and word.istitle()}
        rare = (word for word in titled if len(self._holding.get(word.lower(), ())) <= RARE_NAME)
        return sorted(word for word in rare if word.lower() not in in_text)

    @cached_property
    def _is_name(self) -> frozenset[str]:
        return frozenset(self._names)
