"""Long work, with its progress on standard error."""

import sys
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


@contextmanager
def job(description: str, items: Iterable[Item], total: int | None = None) -> Generator[Iterable[Item]]:
    """Yields `items`, counted as they are taken. The display goes when the job ends, and is only for a terminal."""
    if not sys.stderr.isatty():
        yield items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield progress.track(items, total, description=description)
