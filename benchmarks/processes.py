"""Timing the command line, and starting the peer that it is compared with."""

import os
import runpy
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import Any, NamedTuple

PROGRAM = Path(sys.executable).with_name("hoplens")
SHARED = Path(__file__).parents[2] / "shared"


class Timed(NamedTuple):
    seconds: float
    megabytes: float  # the most at any time
    output: str


def timed(*arguments: str | Path) -> Timed:
    with TemporaryFile("w+") as output:
        started = time.perf_counter()
        with subprocess.Popen([PROGRAM, *arguments], stdout=output, stderr=subprocess.STDOUT) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        if status:
            sys.exit(output.read())
        return Timed(seconds, usage.ru_maxrss / 1000, output.read())


@cache
def label_studio_driver() -> Any:
    path = Path(os.environ.get("LABEL_STUDIO_DRIVER") or SHARED / "baselines" / "label_studio.py")
    if not path.is_file():
        sys.exit(f"There is no {path}. Name the script that drives Label Studio in LABEL_STUDIO_DRIVER.")
    return SimpleNamespace(**runpy.run_path(str(path)))


@contextmanager
def label_studio(folder: Path) -> Iterator[Any]:
    """None unless LABEL_STUDIO names its executable."""
    program = os.environ.get("LABEL_STUDIO")
    with label_studio_driver().Server(program, folder / "label-studio") if program else nullcontext() as server:
        yield server
