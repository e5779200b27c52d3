"""Which operators there are, and which of them suit which kind of relation and of condition."""

from typing import Literal, get_args

from ..annotations.knowledge import Operator

OPERATORS: tuple[Operator, ...] = get_args(Operator)
Tails = Literal["numbers", "dates", "entities"]  # what a relation leads to. Entities are measured by counting them.

EXTREMES: dict[Tails, tuple[Operator, ...]] = {
    "numbers": ("largest", "smallest"), "dates": ("latest", "earliest"), "entities": ("most", "fewest"),
}  # fmt: skip
# Against another entity's value; and against a value that the question gives.
COMPARISONS: dict[Tails, tuple[Operator, ...]] = {
    "numbers": ("above", "below"), "dates": ("after", "before"), "entities": ("above", "below"),
}  # fmt: skip
BOUNDS: dict[Tails, tuple[Operator, ...]] = {
    tails: (*operators, "at least", "at most", "equal") for tails, operators in COMPARISONS.items()
}
COUNTING_WORDS = frozenset(("many", "number", "count"))
