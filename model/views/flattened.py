"""Relations by their short names, and mediator nodes passed through, so that RDF reads like a flat table of facts.

A mediator only joins others, as a performance joins an actor, a film and a part.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from ...annotations import LABEL, Fact, Hop
from ...annotations.identifiers import FREEBASE, is_id, local_name
from ..knowledge import Knowledge
from ..relation_names import joined
from .base import KnowledgeView

SAMPLED = 100  # facts by which a hop is judged
SPARSE = 20  # mediators read for each fact wanted, as few of them may have the second relation
# How Freebase's schema names its compound value types. A relation is called domain.type.property.
_MEDIATOR_TYPES = (
    "relationship", "tenure", "membership", "leadership", "ownership", "sponsorship", "affiliation", "performance",
    "appearance", "participation", "contribution", "involvement", "presence", "statistics", "stats", "held", "honor",
    "nomination", "induction", "ranking", "roster", "draft_pick", "season_record", "sports_played", "sports_award",
    "coach_position", "salary", "player_loan", "player_transfer", "guest_role", "crew_gig", "film_cut", "credit",
    "producer_term", "release_date", "education", "marriage", "place_lived", "appointment", "mailing_address",
    "percentage", "imports_and_exports", "by_industry", "anthem_of_a_country", "flag_use", "armorial_grant",
    "dedication", "acquisition", "spin_off", "transportation", "speech_or_presentation", "casualties", "force_strength",
    "combatant_group", "military_command", "military_posting", "military_service", "friendship", "dated", "duration",
    "period", "geocode", "dated_integer", "dated_float", "dated_money_value", "money_value", "nutrition_fact",
)  # fmt: skip
_OF_A_MEDIATOR = re.compile(rf"{re.escape(FREEBASE)}.*[._](?:{'|'.join(_MEDIATOR_TYPES)})\.\w+>")
_NUMBERED = re.compile(r"[A-Za-z]{0,4} ?\d+")
Legs = tuple[Hop, ...]


def is_of_a_mediator(relation: str) -> bool:
    return _OF_A_MEDIATOR.fullmatch(relation) is not None


class Flattened(KnowledgeView):
    """Lives for one run. `follow` knows a hop once `hops_from` has offered it."""

    def __init__(self, under: Knowledge) -> None:
        super().__init__(under)
        self._ways: dict[Hop, dict[Legs, None]] = defaultdict(dict)

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        found = set()
        for stored in self.under.hops_from(entities):
            for legs in self._through(entities, stored) if is_id(stored.relation) else [(stored,)]:
                hop = joined([Hop(self._short_name(leg.relation), leg.inverse) for leg in legs])
                self._ways[hop][legs] = None
                found.add(hop)
        return sorted(found)

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        ways = list(self._ways.get(hop, [(hop,)]))
        if ways == [(hop,)]:
            return self.under.follow(entities, hop, limit)
        pairs = sorted({pair for legs in ways for pair in self._ends(entities, legs, limit)})[:limit]
        return [hop.fact(source, target) for source, target in pairs]

    def _short_name(self, relation: str) -> str:
        """One that is only numbered, as Wikidata's are, goes by its label."""
        name = local_name(relation)
        labels = self.under.follow([relation], Hop(LABEL), 1) if _NUMBERED.fullmatch(name) and is_id(relation) else ()
        return labels[0].tail if labels else name

    def _through(self, entities: Collection[str], hop: Hop) -> Iterator[Legs]:
        """The hop itself; or, where it leads to mediators, it and each hop that leads on from them."""
        reached = self._ends(entities, (hop,), SAMPLED)
        targets = {target for _, target in reached}
        joins = all(target.startswith("_:") for target in targets)
        if not joins and not hop.relation.startswith(FREEBASE):
            yield (hop,)
            return
        onward = self.under.hops_from(targets)
        if not (joins or any(not leg.inverse and is_of_a_mediator(leg.relation) for leg in onward)):
            yield (hop,)
            return
        if joins and self.under.follow(targets, Hop(LABEL), 1):  # a blank node with a name is a thing too
            yield (hop,)
        yield from ((hop, leg) for leg in onward if self._onwards(reached, leg, SAMPLED))

    def _ends(self, entities: Collection[str], legs: Legs, limit: int) -> list[tuple[str, str]]:
        first = self.under.follow(entities, legs[0], limit * SPARSE ** (len(legs) - 1))
        reached = [legs[0].ends(fact) for fact in first]
        return self._onwards(reached, legs[1], limit) if len(legs) > 1 else reached

    def _onwards(self, reached: list[tuple[str, str]], leg: Hop, limit: int) -> list[tuple[str, str]]:
        """A marriage leads back to both spouses, but nobody is their own."""
        sources = defaultdict(list)
        for source, mediator in reached:
            sources[mediator].append(source)
        onward = map(leg.ends, self.under.follow(sources, leg, limit + len(reached)))
        return [(source, target) for mediator, target in onward for source in sources[mediator] if source != target]
