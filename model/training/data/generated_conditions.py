"""Made-up conditions on a set of entities, each with its operator and some ways to say it."""

import calendar
import random
from collections.abc import Sequence
from typing import NamedTuple

from ....annotations import Hop
from ....annotations.knowledge import Operator
from .inflection import degrees, negated
from .schemas import Attribute

# For the operator at the high end, then for the one at the low end.
SIZES = (("large", "high", "big", "great"), ("small", "low"))
BOUNDS: dict[Operator, Sequence[str]] = {
    "above": ("more than", "more than", "over", "above", "greater than", "exceeding", "in excess of", "higher than"),
    "below": ("less than", "fewer than", "under", "below", "smaller than", "lower than"),
    "at least": ("at least", "no less than", "no fewer than", "a minimum of"),
    "at most": ("at most", "no more than", "up to", "not more than"),
    "equal": ("exactly", "precisely"),
}
DATE_BOUNDS: dict[Operator, Sequence[str]] = {
    "after": ("after", "after", "later than"),
    "before": ("before", "before", "earlier than", "prior to"),
    "at least": ("since", "in or after", "no earlier than"),
    "at most": ("by", "in or before", "no later than"),
    "equal": ("in",),
}


class Condition(NamedTuple):
    hop: Hop
    predicates: Sequence[str]  # "has over 5 floors"
    after_noun: Sequence[str] = ()  # "with over 5 floors"
    before_noun: Sequence[str] = ()  # "tallest"
    operand: str = ""  # the name or number that it mentions
    by: str = ""  # "by area", which may close a question that has only a vague adjective


class ConditionMaker:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance

    def extreme(self, attribute: Attribute, of_two: bool = False) -> Condition:
        """`of_two` says it with a comparative, as in "which is taller, A or B"."""
        high, pick = self.chance.random() < 0.6, self.chance.choice
        operators: tuple[Operator, Operator] = ("earliest", "latest") if attribute.events else ("smallest", "largest")
        hop, noun = Hop(attribute.key, operator=operators[high]), pick(attribute.nouns)
        own = [degrees(adjective)[not of_two] for adjective in (attribute.much if high else attribute.little)]
        if not high:
            own += [f"{'less' if of_two else 'least'} {word}" for word in attribute.much if " " in degrees(word)[0]]
        the = "" if of_two else "the "
        if attribute.events:
            times = [("earlier", "first"), ("later", "last", "more recently")] if of_two else [
                ("first", "earliest"), ("last", "latest", "most recently")]  # fmt: skip
            things = [f"the {degrees('late' if high else 'early')[not of_two]} {noun}"]
            predicates = 2 * [f"{pick(attribute.events)} {pick(times[high])}"]
        else:
            size = degrees(pick(SIZES[not high]))[not of_two]
            amount = pick([("fewer", "less"), ("more",)][high] if of_two else [("fewest", "least"), ("most",)][high])
            things = [f"{pick(('a ', 'the ')) if of_two else the}{size} {noun}"]
            things += [f"{the}{amount} {unit}" for unit in attribute.units[:2]]
            predicates = [f"is {the}{size} {pick(('by', 'in', 'in terms of'))} {noun}"]
            if not of_two and self.chance.random() < 0.15:
                return Condition(hop, predicates, (), [size], by=f"by {noun}")
        predicates += [f"has {thing}" for thing in things] + 2 * [f"is {the}{adjective}" for adjective in own[:3]]
        ordinal = [("first", "last")[high]] * bool(attribute.events and not of_two)
        return Condition(hop, predicates, [f"with {thing}" for thing in things], own + ordinal)

    def bound(self, attribute: Attribute) -> Condition:
        """Against a number or a date."""
        pick, noun = self.chance.choice, self.chance.choice(attribute.nouns)
        bounds, value = (DATE_BOUNDS, self._date) if attribute.events else (BOUNDS, self._number)
        operator: Operator = pick([*bounds, *list(bounds)[:2] * 3, "between"])
        operand = f"{value()} and {value()}" if operator == "between" else value()
        said = f"{pick(bounds.get(operator, ['between']))} {operand}"
        if operator in ("at least", "at most") and self.chance.random() < 0.3:
            ends = ("later", "earlier") if attribute.events else ("more", "less")
            said = f"{'in ' * bool(attribute.events)}{operand} or {ends[operator == 'at most']}"
        hop = Hop(attribute.key, operator=operator)
        if attribute.events:
            event = pick(attribute.events)
            after = [f"{event.removeprefix('was ')} {said}", f"with a {noun} {said}", f"from {said}"]
            return Condition(hop, 3 * [f"{event} {said}"] + [f"has a {noun} {said}"], after, operand=operand)
        unit = pick([*attribute.units, ""])
        things = [f"a {noun} {pick(('of ', ''))}{said} {pick((unit, ''))}"] + 2 * [f"{said} {unit}"] * bool(unit)
        predicates = [f"has {thing}" for thing in things]
        after = [f"with {thing}" for thing in things] + [f"whose {noun} is {said}"]
        if operator in ("above", "below") and (own := attribute.much if operator == "above" else attribute.little):
            after.append(f"{degrees(pick(own))[0]} than {operand} {unit}")
            predicates.append(f"is {after[-1]}")
        return Condition(hop, predicates, after, operand=operand)

    def beyond(self, attribute: Attribute, other: str) -> Condition:
        """Against another entity's value."""
        high, pick = self.chance.random() < 0.6, self.chance.choice
        operators: tuple[Operator, Operator] = ("before", "after") if attribute.events else ("below", "above")
        after = [f"{degrees(word)[0]} than {other}" for word in (attribute.much if high else attribute.little)]
        predicates = [f"is {phrase}" for phrase in after]
        if attribute.events:
            predicates += 2 * [f"{pick(attribute.events)} {operators[high]} {other}"]
        else:
            things = [f"a {degrees(pick(SIZES[not high]))[0]} {pick(attribute.nouns)} than {other}"]
            things += [f"{'more' if high else 'fewer'} {unit} than {other}" for unit in attribute.units[:1]]
            predicates += [f"has {thing}" for thing in things]
            after += [f"with {thing}" for thing in things]
        return Condition(Hop(attribute.key, operator=operators[high]), predicates, after, operand=other)

    def by_count(self, hop: Hop, things: str, verb: str) -> Condition:
        """By how many `things` a relation leads to."""
        operator: Operator = self.chance.choice(("most", "most", "fewest", "above", "below", "at least", "without"))
        operand = self.chance.choice(("2", "3", "one", "two", "five", "10", "four")) * (operator in BOUNDS)
        said = {
            "most": ("the most", "the largest number of"),
            "fewest": ("the fewest", "the least"),
            "without": ("no",),
        }
        amount = f"{self.chance.choice(said.get(operator) or BOUNDS[operator][:4])} {operand}"
        predicates, after = [f"{verb} {amount} {things}"], [f"with {amount} {things}"] * (verb == "has")
        if operator == "without":
            predicates.append(f"{negated(verb, ' not')} any {things}")
            after += [f"without {things}"] * (verb == "has")
        return Condition(Hop(hop.relation, hop.inverse, operator), predicates, after, operand=operand)

    def linked(self, hop: Hop, verb: str, noun: str, other: str, wanted: bool) -> Condition:
        """Related to `other`, or not. `verb` has the set as its subject; `noun` says what `other` is to it."""
        negation = self.chance.choice((" not", " not", " not", "n't", " never"))
        verbs = 3 * [f"{verb} {other}"] * bool(verb)
        verbs += [f"has {other} as its {noun}", f"has the {noun} {other}", f"uses {other}"][: 3 - bool(verb)] * bool(
            noun
        )
        if wanted:
            after = [f"with the {noun} {other}", f"whose {noun} is {other}"] * bool(noun)
        else:
            verbs = [negated(phrase, negation) for phrase in verbs]
            after = [f"without the {noun} {other}", f"whose {noun} is not {other}"] * bool(noun)
        if verb.startswith(("is ", "was ")):
            after.append(f"{'not ' * (not wanted)}{verb.partition(' ')[2]} {other}")
        if verb.endswith(" in") and not wanted:
            after.append(f"outside {other}")
        return Condition(Hop(hop.relation, hop.inverse, "with" if wanted else "without"), verbs, after, operand=other)

    def apart_from(self, other: str) -> Condition:
        words = ("other than", "except", "except for", "apart from", "besides", "excluding", "but not", "aside from")
        return Condition(
            Hop("", operator="except"), [f"is not {other}"], 4 * [f"{self.chance.choice(words)} {other}"], operand=other
        )

    def _number(self) -> str:
        digits, pick = self.chance.randint(1, 99) * 10 ** self.chance.randint(0, 6), self.chance.choice
        few = pick((1, 2, 5, 10, 20, 50, 100, 200, 1.5, "one", "ten", "a"))
        scaled = f"{few} {pick(('million', 'thousand', 'billion'))}"
        return pick(
            (f"{digits:,}", str(digits), scaled, str(self.chance.randint(2, 500)), f"{self.chance.random() * 9:.1f}")
        )

    def _date(self) -> str:
        year = self.chance.randint(1700, 2024)
        return self.chance.choice([*6 * [str(year)], f"{calendar.month_name[year % 12 + 1]} {year}", f"{year}-06-15"])
