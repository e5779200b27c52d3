"""The facts and sentences that QFE may pick from."""

from collections.abc import Iterable, Sequence

from ...annotations import DocumentSentence, Evidence, name_key
from ...annotations.knowledge import bare_title
from ...annotations.trace import Proposal
from ..pool_features import PoolItem

MAX_RIVALS = 3


def rivals(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The best proposal of each of the best few paths."""
    best: dict[str, Proposal] = {}
    for proposal in proposals:
        best.setdefault(proposal.nodes[0], proposal)
    return list(best.values())[:MAX_RIVALS]


def connected(
    found: Iterable[DocumentSentence], entities: Iterable[str], known: Iterable[DocumentSentence]
) -> list[DocumentSentence]:
    """Those that name one of `entities`, or whose title a `known` sentence names. The rest only share words."""
    names = [f" {name_key(bare_title(entity))} " for entity in entities]
    known_text = f" {name_key(' '.join(sentence.text for sentence in known))} "
    return [
        sentence
        for sentence in found
        if f" {name_key(bare_title(sentence.title))} " in known_text
        or any(name in f" {name_key(f'{sentence.title} {sentence.text}')} " for name in names)
    ]


def gather_pool(proposals: Sequence[Proposal], retrieved: Iterable[DocumentSentence]) -> list[PoolItem]:
    """Each proposal's facts as one paragraph; then the paths' sentences and the retrieved ones, by document."""
    carried: dict[Evidence, float] = {}
    paragraphs: dict[Evidence, int] = {}
    for number, proposal in enumerate(proposals):
        for evidence in proposal.path:
            carried.setdefault(evidence, proposal.score)
            if evidence.fact:
                paragraphs.setdefault(evidence, number)
    for sentence in sorted({*retrieved, *(evidence.sentence for evidence in carried if evidence.sentence)}):
        if sentence.text.strip():
            paragraphs[Evidence(sentence=sentence)] = len(proposals) + sentence.document
    best_path = proposals[0].path if proposals else ()
    return [
        PoolItem(evidence, paragraph, carried.get(evidence, 0.0), evidence in best_path)
        for evidence, paragraph in paragraphs.items()
    ]
