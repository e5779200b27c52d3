"""Why a run did not give an expected answer."""

from typing import Literal

from .inputs import Override, Settings
from .knowledge import Evidence
from .sentence import Record

Stage = Literal[
    "answered", "not in the knowledge", "not linked", "not retrieved", "not chosen", "stopped early", "filtered out",
    "outranked", "misread",
]  # fmt: skip


class Fork(Record, frozen=True, omit_defaults=False):
    """All the settings and overrides of a run to try."""

    purpose: str
    settings: Settings
    overrides: tuple[Override, ...]


class Diagnosis(Record, frozen=True):
    stage: Stage
    reason: str
    way: tuple[Evidence, ...] = ()  # what would have led to the answer
    missing: Evidence | None = None  # the fact of `way` that the knowledge lacks
    step: int | None = None  # of expansion, where it was lost
    fork: Fork | None = None  # tests this diagnosis
