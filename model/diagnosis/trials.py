"""Causes that can be shown outright: a run with one hindrance lifted gives the answer."""

from collections.abc import Iterator, Sequence

from ...annotations import Override, Settings, Trace
from ...annotations.diagnosis import Diagnosis
from ...annotations.trace import Link
from . import forks

ROOMIER = 4  # times the object queue's limit


def suspicions(trace: Trace, starts: Sequence[Link]) -> Iterator[Diagnosis]:
    """Each holds if its fork brings the answer. `starts` are what the question may name."""
    yield from _overrides(trace)
    yield from _budget(trace)
    if trace.inputs.settings.sources != "both" or trace.inputs.settings.half_the_facts:
        everything = forks.setting(trace, "Use all facts and text", sources="both", half_the_facts=False)
        yield Diagnosis("not retrieved", "It needs facts or text that this run's sources leave out.", fork=everything)
    yield from (not_linked(trace, start) for start in starts if not any(_holds(link, start) for link in trace.links))


def not_linked(trace: Trace, start: Link) -> Diagnosis:
    words = trace.analysis.text_of(start.mention) if start.mention else start.entity
    rivals = [f"“{link.entity}”" for link in trace.links if start.mention and link.mention == start.mention]
    instead = f", but to {' and '.join(rivals)}" if rivals else ""
    fork = forks.adding(trace, f"Link “{start.entity}”", Override("link", entity=start.entity, mention=start.mention))
    return Diagnosis(
        "not linked", f"“{words}” was not linked to the entity “{start.entity}”{instead}.", step=0, fork=fork
    )


def _holds(link: Link, other: Link) -> bool:
    """A word of a longer name that is linked would lead to the answer only by luck."""
    (start, end), (first, last) = link.mention or (0, 0), other.mention or (0, 0)
    return link.entity == other.entity or (start <= first < last <= end and last - first < end - start)


def _overrides(trace: Trace) -> Iterator[Diagnosis]:
    for override in trace.inputs.overrides:
        if override.evidence and override.action in ("remove", "drop"):
            fork = forks.undoing(trace, "Bring it back", override)
            yield Diagnosis("not retrieved", f"This run leaves out “{override.evidence.text}”.", fork=fork)
    for number, step in enumerate(trace.steps):
        for candidate in step.candidates:
            if candidate.verdict == "banned" and any(n.id == candidate.parent for n in trace.steps[number - 1].nodes):
                fork = forks.undoing(trace, "Lift the ban", Override("ban", candidate.id))
                reason = f"At step {number}, “{candidate.path[-1].text}” was banned."
                yield Diagnosis("not chosen", reason, step=number, fork=fork)


def _budget(trace: Trace) -> Iterator[Diagnosis]:
    settings, usual, last = trace.inputs.settings, Settings(), len(trace.steps) - 1
    if trace.stop_reason == "queue full":
        room = max(ROOMIER * settings.max_objects, usual.max_objects)
        reason = f"The object queue passed its limit of {settings.max_objects} (ζ) at step {last}."
        yield Diagnosis(
            "stopped early", reason, step=last, fork=forks.setting(trace, f"Allow {room}", max_objects=room)
        )
    if refused := [one.gain.total for step in trace.steps[-1:] for one in step.candidates if one.gain.total > 0]:
        least = min(*refused, usual.min_gain)
        reason = (
            f"At step {last} the best gain was {max(refused):g}, and the run stops under {settings.min_gain:g} (ξ)."
        )
        if max(refused) < settings.min_gain:
            fork = forks.setting(trace, f"Go on down to a gain of {least:g}", min_gain=least)
            yield Diagnosis("stopped early", reason, step=last, fork=fork)
    if settings.max_hops < usual.max_hops:
        fork = forks.setting(trace, f"Allow {usual.max_hops} hops", max_hops=usual.max_hops)
        yield Diagnosis("stopped early", f"It lies beyond the longest path allowed, of {settings.max_hops}.", fork=fork)
