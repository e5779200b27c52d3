"""What a weights file says about itself."""

from ..annotations.labels import DEPENDENCY_LABELS, ENTITY_LABELS, FEATURES, POS_TAGS, RELATION_LABELS
from ..annotations.sentence import Record

DEFAULT_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class ModelConfig(Record, frozen=True, omit_defaults=False):
    encoder: str = DEFAULT_ENCODER
    language: str = "en"
    width: int = 192  # of the heads' vectors
    pos_tags: tuple[str, ...] = POS_TAGS
    features: tuple[str, ...] = FEATURES
    entity_labels: tuple[str, ...] = ENTITY_LABELS
    dependency_labels: tuple[str, ...] = DEPENDENCY_LABELS
    relation_labels: tuple[str, ...] = RELATION_LABELS

    @property
    def entity_tags(self) -> int:
        """Tag 0 is outside any entity; label `k` begins with tag `2k + 1` and goes on with `2k + 2`."""
        return 1 + 2 * len(self.entity_labels)
