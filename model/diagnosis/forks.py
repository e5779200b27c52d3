"""The run that tests a diagnosis."""

from typing import Any

from msgspec.structs import replace

from ...annotations import Override, Trace
from ...annotations.diagnosis import Fork
from ...annotations.inputs import with_overrides


def adding(trace: Trace, purpose: str, *overrides: Override) -> Fork:
    return Fork(purpose, trace.inputs.settings, with_overrides(trace.inputs.overrides, overrides))


def undoing(trace: Trace, purpose: str, override: Override) -> Fork:
    return Fork(purpose, trace.inputs.settings, tuple(one for one in trace.inputs.overrides if one != override))


def setting(trace: Trace, purpose: str, **changes: Any) -> Fork:
    return Fork(purpose, replace(trace.inputs.settings, **changes), trace.inputs.overrides)
