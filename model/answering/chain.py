"""From the screened pool to the chain, and the reading of it. Answers and verdicts share both."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ...annotations import Evidence, Sentence, Trace
from ..pool_features import PoolItem
from ..pool_layout import shortlisted
from ..runtime.model import Model
from .checking import asks_whether
from .computed import LEAST_SCORE
from .extraction import CLAIM_EAGERNESS, EAGERNESS, Extractor
from .reader import Reading, judge, read
from .screening import Screened, Screener

SHORT_CHAIN = 2  # a sentence for each hop, which is not weighed again


def with_chain(
    trace: Trace, screened: Screened, model: Model, may_end: Callable[[Sequence[PoolItem]], bool]
) -> tuple[Trace, list[PoolItem]]:
    """The chain comes in the pool's order. Paths stay whole in the shortlist."""
    pinned, dropped = trace.inputs.evidence_to("pin"), trace.inputs.evidence_to("drop")
    kept = (n for n, item in enumerate(screened.items) if item.carried >= LEAST_SCORE or item.evidence in pinned)
    listed = sorted({*shortlisted(screened.worded, screened.odds, model.encoder.pieces), *kept})
    pool = [screened.items[index] for index in listed]
    among = [index for index, item in enumerate(pool) if item.evidence not in dropped]
    first = [index for index in among if pool[index].evidence in pinned]
    eagerness = CLAIM_EAGERNESS if trace.is_claim else EAGERNESS
    extractor = Extractor(model, screened.worded.only(listed), screened.odds[listed], eagerness)
    chain = extractor.extract(lambda picks: may_end([pool[index] for index in picks]), among, first) if among else None
    if chain and not trace.is_claim:
        needed = _confirmed(model, trace.analysis, [pool[index] for index in sorted(chain.picked)], pinned)
        if left_out := tuple(pool[index].evidence for index in chain.picked if pool[index] not in needed):
            kept_picks = [index for index in chain.picked if pool[index] in needed]
            trace = replace(trace, left_out=left_out)
            chain = extractor.extract(lambda _: True, kept_picks, kept_picks)
    trace = replace(trace, pool=tuple(item.evidence for item in pool), picks=chain.picks if chain else ())
    return trace, [pool[index] for index in sorted(chain.picked if chain else ())]


def _confirmed(model: Model, question: Sentence, chain: list[PoolItem], pinned: Sequence[Evidence]) -> list[PoolItem]:
    """What is still picked from the chain alone. One that only looked good beside worse ones misleads a reader."""
    if len(chain) <= SHORT_CHAIN or any(item.evidence.fact or item.on_best_path for item in chain):
        return chain
    alone = Screener(model, question).screen(chain)
    first = [index for index, item in enumerate(chain) if item.evidence in pinned]
    again = Extractor(model, alone.worded, alone.odds).extract(lambda _: True, first=first)
    if not again or len(again.picked) == len(chain):
        return chain
    return _confirmed(model, question, [chain[index] for index in sorted(again.picked)], pinned)


def with_reading(trace: Trace, chain: Sequence[PoolItem], model: Model) -> tuple[Trace, Reading]:
    hub = model.hub_reader.get() if trace.inputs.settings.reader == "hub" else None
    judges = trace.is_claim or asks_whether(trace.analysis)
    reading = (judge if judges else read)(model, trace.analysis, chain, hub)
    return replace(trace, type_probabilities=reading.probabilities, reader="hub" if hub else "own"), reading
