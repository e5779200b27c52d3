"""Switching between the versions that trainings have made."""

from typing import TYPE_CHECKING

from ...annotations import HoplensError
from ...annotations.training import Training

if TYPE_CHECKING:
    from ..project import Project


def switch_to(project: Project, number: int) -> None:
    """0 is the model as it was before any training."""
    with project.database.write():
        if number and not project.trainings.get(number).is_version:
            raise HoplensError(f"Training {number} has left no version. `hoplens versions` lists those there are.")
        if number and not project.version_files.of(number):
            raise HoplensError(f"The weights of version {number} are missing from {project.version_files.folder}.")
        project.settings.change(model_version=number)


def remove_version(project: Project, number: int) -> None:
    with project.database.write():
        if project.trainings.get(number).is_under_way or project.settings.get().model_version == number:
            raise HoplensError(f"Version {number} is in use, or still being trained. Switch to another one first.")
        project.trainings.remove(number)
    discard_weights(project, number)


def discard_weights(project: Project, number: int) -> None:
    project.loader.forget(number)
    for path in project.version_files.of(number):
        path.unlink()


def outcome(number: int, training: Training, in_use: int) -> str:
    if not training.is_version:
        return (
            f"Training {number} {'was cancelled' if training.state == 'cancelled' else 'failed'}. {training.activity}"
        )
    worse = ", ".join(score.name for score in training.worse)
    than = f" It scores worse than version {training.compared_with}: {worse}." if worse else ""
    unchecked = "" if training.scores else " Nothing was held back to score it on."
    return f"Version {number} is {'in use' if number == in_use else 'not in use'}.{than}{unchecked}"


def what_was_taught(training: Training) -> str:
    counts = ", ".join(f"{name} {count:,}" for name, count in training.taught.items()) or "none"
    new = f" New labels: {', '.join(training.new_labels)}." if training.new_labels else ""
    return f"Labels of “{training.labels}”, in {training.seconds:.0f} s. Examples: {counts}.{new}"
