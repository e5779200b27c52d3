"""Dividing records into train, dev and test parts, so that no document is in two."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from ..annotations import Document, Fact, HoplensError, Question, Sentence
from ..db.label_queries import text_key

PARTS = ("train", "dev", "test")
Splittable = Sentence | Document | Question | Fact


def parse_shares(typed: str) -> tuple[float, ...]:
    try:
        return checked_shares([float(share.strip().removesuffix("%")) for share in typed.replace("/", ",").split(",")])
    except ValueError:
        raise HoplensError(f"{typed!r} is no split. Give the shares of train, dev and test: 80,10,10.") from None


def checked_shares(shares: Sequence[float]) -> tuple[float, ...]:
    if len(shares) not in (2, 3) or not all(0 < share < float("inf") for share in shares):
        raise HoplensError("A split takes two or three shares above 0, such as 80,10,10 for train, dev and test.")
    return tuple(shares)


def part_path(path: Path, part: str) -> Path:
    """`news-dev.conllu.gz` for `news.conllu.gz`."""
    ending = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    return path.with_name(f"{path.name.removesuffix(ending)}-{part}{ending}")


def part_finder(records: Iterable[Splittable], shares: Sequence[float]) -> Callable[[Splittable], int]:
    """Documents are lined up by a hash and cut at the shares, so more data moves only the few at the cuts."""
    sizes = Counter(map(_key, records))
    if len(keys := sorted(sizes)) < len(shares):
        raise HoplensError(f"There are too few documents for {len(shares)} parts: {len(keys)}. Export without a split.")
    filled, last, cuts = list(accumulate(map(sizes.__getitem__, keys))), -1, []
    for done, share in enumerate(accumulate(shares[:-1])):
        nearest = bisect_left(filled, share / sum(shares) * filled[-1] - 1e-9)
        last = min(max(nearest, last + 1), len(keys) - len(shares) + done)  # no part is empty
        cuts.append(keys[last])
    return lambda record: bisect_left(cuts, _key(record))


def _key(record: Splittable) -> int:
    if isinstance(record, Sentence):
        return text_key(record.document or record.text)
    return text_key(record.head if isinstance(record, Fact) else getattr(record, "title", "") or record.text)
