"""What a weights file says about itself."""

from collections.abc import Iterable

from ..annotations.labels import (
    DEPENDENCY_LABELS,
    ENTITY_LABELS,
    FEATURES,
    GENERIC_RELATIONS,
    POS_TAGS,
    RELATION_LABELS,
)
from ..annotations.sentence import Layer, Record

DEFAULT_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# What one span can be: a phrase or, outermost first, a stack of phrases over the same words.
PHRASE_STACKS = (
    "NP", "VP", "PP", "S", "SBAR", "ADVP", "ADJP", "WHNP", "NML", "INTJ", "SQ", "WHADVP", "PRT", "FRAG", "QP", "SBARQ",
    "SINV", "WHPP", "CONJP", "UCP", "PRN", "LST", "NAC", "RRC", "WHADJP", "NX", "X", "S VP", "SBAR S", "SBAR S VP",
    "PRN S", "S ADJP", "S NP", "NP QP", "NP ADJP", "SQ VP", "SBAR SINV", "FRAG NP",
)  # fmt: skip
SPACE_IN_A_LABEL = "\u2423"  # since spaces divide a stack


def stack_name(labels: Iterable[str]) -> str:
    return " ".join(label.replace(" ", SPACE_IN_A_LABEL) for label in labels)


class ModelConfig(Record, frozen=True, omit_defaults=False):
    encoder: str = DEFAULT_ENCODER
    language: str = "en"
    width: int = 192  # of the heads' vectors
    analysis_layers: int = 4  # how many of the encoder's lower layers the analysis and the screening of sentences run
    reader_rank: int = 0  # above 0, this is a hub reader alone, changed by matrices of this rank
    dropout: float = 0.1  # in the heads
    encoder_dropout: float = 0.0  # on a CPU it costs a third of the time
    skip_chance: float = 0.0  # α, where a run sets none
    pos_tags: tuple[str, ...] = POS_TAGS
    features: tuple[str, ...] = FEATURES
    entity_labels: tuple[str, ...] = ENTITY_LABELS
    dependency_labels: tuple[str, ...] = DEPENDENCY_LABELS
    relation_labels: tuple[str, ...] = RELATION_LABELS
    phrase_stacks: tuple[str, ...] = PHRASE_STACKS
    noun_relations: tuple[str, ...] = GENERIC_RELATIONS  # those that have been taught on ends that are no entities
    tuned_layers: tuple[Layer, ...] = ()  # with any, these weights suggest those layers alone, beside other weights
    corrected: dict[Layer, tuple[str, ...]] = {}  # of each tuned layer, the labels that people have changed or added
    nearest_entity_labels: dict[str, str] = {}  # for each that tuning has added, the older one that is most like it
    calibration: dict[Layer, tuple[float, float]] = {}  # slope and offset on a confidence's log-odds

    @property
    def entity_tags(self) -> int:
        """Tag 0 is outside any entity; label `k` begins with tag `2k + 1` and goes on with `2k + 2`."""
        return 1 + 2 * len(self.entity_labels)
