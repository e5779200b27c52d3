"""Entities and relations from two sets of heads. A label that nobody has corrected stays with the untuned ones."""

from collections.abc import Collection, Sequence

from ....annotations import Relation, Span


def mixed_entities(untuned: Sequence[Span], tuned: Sequence[Span], corrected: Collection[str]) -> tuple[Span, ...]:
    """Where the tuned heads would turn a corrected label into one that is not, they have their way too."""
    given_up = [span for span in untuned if span.label in corrected]
    taken = [span for span in tuned if span.label in corrected or _overlaps(span, given_up)]
    kept = [span for span in untuned if span.label not in corrected and not _overlaps(span, taken)]
    return tuple(sorted(taken + kept, key=lambda span: span.start))


def mixed_relations(
    untuned: Sequence[Relation], tuned: Sequence[Relation], corrected: Collection[str]
) -> tuple[Relation, ...]:
    return (*(one for one in untuned if one.label not in corrected), *(one for one in tuned if one.label in corrected))


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)
