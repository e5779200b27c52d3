"""Long work, with its progress on standard error."""

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from ..model.processes import results_in_order

THREADS = 1 + min(os.cpu_count() or 1, 8)  # one to spare, for while another waits on the interpreter


@contextmanager
def job[Item](description: str, items: Iterable[Item], total: int | None = None) -> Generator[Iterable[Item]]:
    """Yields `items`, counted as they are taken. The display goes when the job ends, and is only for a terminal."""
    if not sys.stderr.isatty():
        yield items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield progress.track(items, total, description=description)


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """In order, and only a few ahead of the one who takes them."""
    threads = ThreadPoolExecutor(THREADS)
    try:
        yield from results_in_order((threads.submit(work, item) for item in items), 2 * THREADS)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
