"""The compare operator, over text: which of two things came first, by the years that the chain gives for each.

A reader that is tuned on a few thousand questions cannot tell which of two years is the earlier.
"""

import re
from collections.abc import Sequence

from ...annotations import Sentence, name_key
from ...annotations.knowledge import bare_title
from ..pool_features import PoolItem

EARLIER = frozenset(("first", "earlier", "earliest", "sooner", "older", "oldest", "elder"))
LATER = frozenset(("last", "later", "latest", "recent", "recently", "younger", "youngest", "newer", "newest"))
ENDING = frozenset(("die", "died", "end", "ended"))
_YEAR = re.compile(r"(?<![\w,.])(?:1\d|20)\d\d(?!\w|,\d)")
_BRACKETS = re.compile(r"\([^()]*\)")


def earlier_or_later(question: Sentence, chain: Sequence[PoolItem]) -> str | None:
    """None unless the question offers a choice between two of the chain's documents, and each gives another year."""
    asked = f" {name_key(question.text)} "
    cited = dict.fromkeys(item.title for item in chain if item.title)
    titles = [title for title in cited if f" {name_key(bare_title(title))} " in asked]
    names = [bare_title(title) for title in titles]
    if len(titles) != 2:
        return None
    for name in sorted(map(name_key, names), key=len, reverse=True):
        asked = asked.replace(f" {name} ", " ")
    words = set(asked.split())
    if not words & {"or", "between"} or bool(words & EARLIER) == bool(words & LATER):
        return None
    first, second = (_year(words, [item for item in chain if item.title == title]) for title in titles)
    if not first or not second or first == second:
        return None
    return names[(first < second) != bool(words & EARLIER)]


def _year(asked: set[str], items: Sequence[PoolItem]) -> str | None:
    """The first after the question's verb, if the text repeats it; an end closes a bracketed range; else the first."""
    text = " ".join(item.evidence.text for item in items).replace(bare_title(items[0].title), "").lower()
    verbs = sorted(word for word in asked if word.endswith("ed") or word in ("born", "built"))
    for verb in verbs:
        if found := _YEAR.search(text.partition(verb)[2]):
            return found[0]
    if asked & ENDING:
        ranges = (_YEAR.findall(inside) for inside in _BRACKETS.findall(text))
        return next((years[-1] for years in ranges if len(years) > 1), None)
    return next(iter(_YEAR.findall(text)), None)
