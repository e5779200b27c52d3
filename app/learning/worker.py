"""The process that `jobs.start` starts."""

import os
import sys
from contextlib import suppress

from ...annotations import HoplensError
from ..project import Project
from .jobs import run

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # the editor comes first
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # a thread that spins would take a core from the server
    with Project.open(sys.argv[1]) as project, suppress(HoplensError):  # the page shows the reason
        with project.database.write():  # waits for the transaction that started it
            number = int(sys.argv[2])
        run(project, number, lambda _: None)
