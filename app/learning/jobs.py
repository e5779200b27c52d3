"""Starting, cancelling and following trainings. A project has one at a time."""

import subprocess
import sys
import time
from collections.abc import Callable
from threading import Thread
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from ...annotations import HoplensError
from ...annotations.errors import UNEXPECTED
from ...annotations.training import Mode, Training
from .progress import CancelledError, Progress
from .versions import discard_weights

if TYPE_CHECKING:
    from ..project import Project

STARTING_SECONDS = 60  # that a new process may take to get the lock
RECENT = 5  # trainings whose exported graphs may still be in the cache


def start(project: Project, mode: Mode) -> int:
    """In a process of its own, which outlives the caller."""
    number = _enter(project, mode)
    command = [sys.executable, "-P", "-m", f"{__package__}.worker", project.folder, str(number)]
    worker = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True)
    Thread(target=worker.wait, daemon=True).start()  # or it would linger as a zombie
    return number


def run_here(project: Project, mode: Mode, tell: Callable[[str], None], seed: int = 0) -> int:
    run(project, number := _enter(project, mode), tell, seed)
    return number


def run(project: Project, number: int, tell: Callable[[str], None], seed: int = 0) -> None:
    training, progress = project.trainings.get(number), Progress(project.trainings, number, tell)
    project = project.as_annotator(training.labels)
    try:
        with _lock(project).acquire(timeout=STARTING_SECONDS):
            progress.begin("Loading the model.", 0)
            from . import checking
            from .training import train_version

            if training.mode == "check":
                checking.check_labels(project, number, progress, seed)
            else:
                train_version(project, number, training, progress, seed)
    except CancelledError:
        tell("Cancelled.")
    except KeyboardInterrupt:
        cancel(project, number)
        raise
    except Exception as error:
        why = str(error) if isinstance(error, HoplensError | OSError) else UNEXPECTED
        project.trainings.advance(number, state="failed", activity=why)
        raise
    finally:
        _tidy(project, number)


def cancel(project: Project, number: int) -> None:
    """Its process ends at its next report."""
    project.trainings.advance(number, state="cancelled", activity="")


def under_way(project: Project) -> tuple[int, Training] | None:
    """One whose process has died is marked as failed."""
    for number, training in project.trainings.all(limit=1).items():
        is_new = training.state == "starting" and time.time() - training.made_at < STARTING_SECONDS
        if training.is_under_way and (is_new or _is_locked(project)):
            return number, training
        if training.is_under_way:
            project.trainings.advance(number, state="failed", activity="Its process was ended.")
    return None


def start_if_due(project: Project) -> None:
    """After a sentence has been accepted."""
    if not (every := project.settings.get().train_every):
        return
    with project.database.write():  # so that two annotators cannot both find it due
        last = next((one for one in project.trainings.all(limit=RECENT).values() if one.mode != "check"), None)
        if project.trainings.accepted_since(last.last_action if last else 0) >= every and not under_way(project):
            start(project.as_annotator(project.main_annotator), "quick")


def _enter(project: Project, mode: Mode) -> int:
    project.version_files.folder.mkdir(exist_ok=True)
    with project.database.write():
        if running := under_way(project):
            raise HoplensError(f"Training {running[0]} is still running. Wait for it, or cancel it on the Train page.")
        return project.trainings.add(Training(mode, project.annotator, time.time()))


def _lock(project: Project) -> FileLock:
    return FileLock(project.version_files.folder / "training.lock")


def _is_locked(project: Project) -> bool:
    try:
        with _lock(project).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _tidy(project: Project, number: int) -> None:
    """Graphs take four times the room of their weights, and can be exported again."""
    if not project.trainings.get(number).is_version:
        discard_weights(project, number)
    in_use = project.settings.get().model_version
    for other in project.trainings.all(limit=RECENT).keys() - {
        number,
        in_use,
        project.trainings.get(number).compared_with,
    }:
        project.loader.forget(other)
