"""Printing a benchmark's figures beside their targets."""

import sys
from collections.abc import Iterable
from typing import NamedTuple, NoReturn


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None = None
    peer: str = ""
    at_most: bool = False  # the target is a ceiling


def report(benchmark: str, figures: Iterable[Figure]) -> NoReturn:
    """Exits non-zero when a target is missed."""
    met = []
    print(f"{'':58}{'Hoplens':>9}{'Target':>8}  Peer")
    for name, value, target, peer, at_most in figures:
        missed = target is not None and (value > target if at_most else value < target)
        met += [not missed] * (target is not None)
        print(f"{name:58}{value:9.2f}{target or '':>8}  {peer}{' MISSED' * missed}", flush=True)
    print(f"{benchmark}: {sum(met)} of {len(met)} targets met")
    sys.exit(not all(met))
