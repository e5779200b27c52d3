"""Printing a benchmark's figures beside their targets."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, NoReturn


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None = None
    peer: str = ""
    at_most: bool = False  # the target is a ceiling


def in_scratch_folders(parts: Iterable[Callable[[Path], Iterable[Figure]]]) -> Iterator[Figure]:
    for part in parts:
        with TemporaryDirectory() as folder:
            yield from part(Path(folder))


def report(benchmark: str, figures: Iterable[Figure]) -> NoReturn:
    """Exits non-zero when a target is missed."""
    met = []
    print(f"{'':58}{'Hoplens':>9}{'Target':>8}  Peer")
    for name, value, target, peer, at_most in figures:
        missed = target is not None and bool(value > target if at_most else value < target)
        shown = f"{value:9.{0 if value >= 10_000 else 2}f}{'' if target is None else target:>8}"
        met += [not missed] * (target is not None)
        print(
            f"{name:58}{shown}  {peer}{' MISSED' * missed}",
            flush=True,
        )
    print(f"{benchmark}: {sum(met)} of {len(met)} targets met")
    sys.exit(not all(met))
