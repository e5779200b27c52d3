"""Changing a label set. Each change is one action, and a label's uses follow its name."""

from collections import Counter

from msgspec.structs import replace

from ...annotations import HoplensError, Layer
from ...annotations.fixes import renamed
from ...annotations.label_sets import Label, LabelSet, check_label_set, extended
from ...db.labels import Version
from ..project import Project
from .actions import act, successor
from .items import search_of
from .side_effects import side_effect


def label_counts(project: Project) -> dict[Layer, Counter[str]]:
    return search_of(project).label_counts()


def add_label(project: Project, layer: Layer, name: str) -> None:
    with project.database.write():
        labels = project.labels.sets.all()[layer]
        grown = extended(labels, [name.strip()])
        if grown == labels:
            raise HoplensError(f"There is a label {name.strip()!r} already.")
        _store(project, f"Add the label {name.strip()}", layer, grown, [])


def change_label(project: Project, layer: Layer, name: str, changes: dict[str, str]) -> None:
    """`changes` may hold a name, colour, key and guideline."""
    if unknown := changes.keys() - {"name", "colour", "key", "guideline"}:
        raise HoplensError(f"A label has no {', '.join(sorted(unknown))}.")
    with project.database.write():
        labels = project.labels.sets.all()[layer]
        old = _named(labels, name)
        new = replace(old, **{field: value.strip() for field, value in changes.items()})
        description, made = f"Change the label {name}", []
        if new.name != name:
            new = replace(new, former_names=(*old.former_names, name))
            description, made = f"Rename {name} to {new.name}", _renamed_uses(project, layer, name, new.name)
        _store(project, description, layer, tuple(new if label == old else label for label in labels), made)


def merge_labels(project: Project, layer: Layer, name: str, into: str) -> None:
    with project.database.write():
        labels = project.labels.sets.all()[layer]
        old, target = _named(labels, name), _named(labels, into)
        if old == target:
            raise HoplensError("A label cannot be merged into itself.")
        joined = replace(target, former_names=(*target.former_names, *old.former_names, name))
        kept = tuple(joined if label == target else label for label in labels if label != old)
        _store(project, f"Merge {name} into {into}", layer, kept, _renamed_uses(project, layer, name, into))


def delete_label(project: Project, layer: Layer, name: str) -> None:
    with project.database.write():
        labels = project.labels.sets.all()[layer]
        old = _named(labels, name)
        if project.labels.heads_using(layer, name):
            raise HoplensError(f"{name} is in use, or is in an imported file's labels. Merge it into another label.")
        _store(project, f"Delete the label {name}", layer, tuple(label for label in labels if label != old), [])


def _named(labels: LabelSet, name: str) -> Label:
    for label in labels:
        if label.name == name:
            return label
    raise HoplensError(f"There is no label {name!r}. It may have been renamed in another tab: reload the page.")


def _renamed_uses(project: Project, layer: Layer, old: str, new: str) -> list[Version]:
    """In every annotator's labels, and the imported ones."""
    made = []
    for head in project.labels.heads_using(layer, old):
        sentence = renamed(head.work.sentence, layer, lambda name, _: new if name == old else name)
        made.append(successor(head, replace(head.work, sentence=sentence), head.annotator))
    return made


def _store(project: Project, description: str, layer: Layer, labels: LabelSet, made: list[Version]) -> None:
    check_label_set(labels)
    act(project, description, made, [side_effect("label set", layer, project.labels.sets.all()[layer], labels)])
