"""The project's label sets."""

from collections.abc import Iterable

from sqlalchemy import delete, insert, select

from ..annotations import LAYERS, Layer
from ..annotations.label_sets import LabelSet, default_label_set, extended
from .database import Database
from .label_tables import label_sets


class LabelSetStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[Layer, LabelSet]:
        with self._database.read() as connection:
            stored = {row.layer: row.labels for row in connection.execute(select(label_sets))}
        return {layer: stored[layer] if layer in stored else default_label_set(layer) for layer in LAYERS}

    def put(self, layer: Layer, labels: LabelSet) -> None:
        with self._database.write() as connection:
            connection.execute(delete(label_sets).where(label_sets.c.layer == layer))
            connection.execute(insert(label_sets), {"layer": layer, "labels": labels})

    def include(self, used: Iterable[tuple[Layer, str]]) -> None:
        """Every label in use belongs to its layer's set."""
        distinct = dict.fromkeys(used)
        with self._database.write():
            for layer, labels in self.all().items():
                grown = extended(labels, (name for used_layer, name in distinct if used_layer == layer))
                if grown != labels:
                    self.put(layer, grown)
