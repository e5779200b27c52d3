"""Tuning the model to a project's own facts, and going back."""

from typing import TYPE_CHECKING

from .model_loader import ModelLoader

if TYPE_CHECKING:
    from .project import Project

STARTS = 2000


def adapt(project: Project, loader: ModelLoader) -> int:
    heads = project.knowledge.some_entities(STARTS)
    base = loader.base_weights()
    from ..model.training import adaptation

    relations = adaptation.adapt(project.knowledge, heads, base, loader.encoder(), loader.adapted_weights())
    for outdated in set(loader.adaptations()) - {loader.adapted_weights()}:
        outdated.unlink()
    loader.unload()
    project.load_model()  # prepares the new heads now, and not at the next question
    return relations


def undo(loader: ModelLoader) -> bool:
    adapted = loader.adaptations()
    for path in adapted:
        path.unlink()
    loader.unload()
    return bool(adapted)
