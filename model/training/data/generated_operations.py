"""Made-up questions that filter, compare or count what a path reaches, or ask for a number or a date."""

from collections.abc import Sequence

from msgspec.structs import replace

from ....annotations import Hop
from .generated_conditions import Condition, ConditionMaker
from .generated_questions import ASKING, QuestionGenerator, Wording, reached
from .inflection import inverted, participle, plural_noun, plural_verb
from .path_questions import PathQuestion
from .schemas import KIND_OF, Attribute

COUNTING = ("How many {} are there", "What is the number of {}", "Count the {}", "Number of {}", "How many {}")
COUNT = Hop("", operator="count")


class OperationGenerator:
    def __init__(self, plain: QuestionGenerator, attributes: Sequence[Attribute]) -> None:
        self.plain, self.attributes, self._names = plain, attributes, set(plain.entities)
        self.chance, self.pick, self.maker = plain.chance, plain.chance.choice, ConditionMaker(plain.chance)

    def question(self) -> PathQuestion | None:
        makers = (self._about_a_set, self._about_a_class, self._comparison, self._measure)
        return self.chance.choices(makers, (70, 12, 9, 9))[0]()

    def _about_a_set(self) -> PathQuestion | None:
        plain, topic = self.plain, self.pick(self.plain.entities)
        *leading, step = steps = plain.walk(self.chance.choices((1, 2), (85, 15))[0], typed=True)
        known, path, kinds = plain.named(topic, steps[0]), [Hop(s.key, inverse) for s, inverse in steps], []
        for before in leading:
            words = plain.words(*before)
            known, kinds = plain.describe(words, known), [words.kind]
        conditions = self._conditions(reached(step))
        is_one = any(
            condition.hop.operator in ("largest", "smallest", "latest", "earliest") for condition in conditions
        )
        words = plain.words(*step, plural_share=0.25 if is_one else 0.8)
        things, vague = plain.describe(words, known).removeprefix("the "), []
        if step[1] and self.chance.random() < 0.4:  # "towns in X" leaves the relation unsaid
            link = self.pick(("in", "in", "in", "of", "from", "by", "at"))
            things = self.pick(5 * [f"{words.kind} {link} {known}"] + [f"{known} {words.kind}"] * (not leading))
            words, vague = Wording(words.kind, f"are {link}", "", "", True), [len(leading)]
        text, onward, reaches = self._asked(
            things, words, known, conditions, reached(step), Hop(step[0].key, not step[1])
        )
        whole = [*path, *(condition.hop for condition in conditions), *onward]
        kinds += [words.kind] * (1 + len(conditions)) + reaches
        operands = [condition.operand for condition in conditions if condition.operand]
        names = [operand for operand in operands if operand in self._names]
        if not (operands and self.chance.random() < 0.22):
            return plain.finished(text, topic, whole, kinds, names, vague)
        # The same question, from another of its mentions: as good a start if it intersects, and else a dead end.
        first = conditions[0].hop
        if first.operator != "with":
            return (
                None
                if any(c.hop.operator in ("with", "equal") for c in conditions)
                else plain.finished(text, operands[0], [], [])
            )
        swapped = [Hop(first.relation, not first.inverse), Hop(path[0].relation, not path[0].inverse, "with")]
        return (
            None
            if leading
            else plain.finished(text, operands[0], swapped + whole[2:], kinds, [topic], [1] * len(vague))
        )

    def _about_a_class(self) -> PathQuestion | None:
        """The topic is the class itself, as in "the tallest *tower*"."""
        kinds = self.pick(self.plain.typed).head_kinds
        topic = self.pick((kinds[0], plural_noun(kinds[0])))
        conditions = [condition for condition in self._conditions(kinds) if condition.hop.operator != "except"]
        text, onward, reaches = self._asked(
            topic, Wording(topic, "", "", "", True), "", conditions, kinds, Hop(KIND_OF)
        )
        path = [Hop(KIND_OF, True), *(condition.hop for condition in conditions), *onward]
        return self.plain.finished(text, topic, path, [topic] * (1 + len(conditions)) + reaches, vague=[0])

    def _comparison(self) -> PathQuestion | None:
        """The entities compared are one start, and so one mention."""
        attribute, names = self.pick(self.attributes), self.chance.sample(self.plain.entities, 2)
        topic, kind = " or ".join(names), self.pick(attribute.kinds)
        condition = self.maker.extreme(attribute, of_two=self.chance.random() < 0.8)
        said, which = self.pick(condition.predicates), self.pick(("which", "which one", f"which {kind}", "who", "what"))
        forms = 4 * [f"{which} {said}{self.pick(',,:')} {topic}"] + [f"{which} {said} {topic}"]
        forms += [f"{self.pick(('of', 'between', 'out of'))} {topic}, {which} {said}", f"which of {topic} {said}"]
        forms += [inverted(said, topic), f"{topic}: {which} {said}"]
        return self.plain.finished(self.pick(forms), topic, [condition.hop], [kind])

    def _measure(self) -> PathQuestion | None:
        """A question like "how many people live there" asks for an attribute, and counts nothing."""
        topic, (step,) = self.pick(self.plain.entities), self.plain.walk(1, typed=True)
        if self.chance.random() < 0.5:
            text, hop = self._ask_measure(self.pick(self.attributes), topic)
            return self.plain.finished(text, topic, [hop], [])
        words = self.plain.words(*step)
        text, hop = self._ask_measure(self._attribute(reached(step)), self.plain.describe(words, topic))
        return self.plain.finished(text, topic, [Hop(step[0].key, step[1]), hop], [words.kind])

    def _ask_measure(self, attribute: Attribute, known: str) -> tuple[str, Hop]:
        forms = 2 * [self.pick(ASKING[:2] + ASKING[4:]).format(f"the {self.pick(attribute.nouns)} of {known}")]
        for event in attribute.events:
            forms.append(f"{self.pick(('when', 'in what year', 'what year'))} {inverted(event, known)}")
        if not attribute.events:
            forms += [f"how {adjective} is {known}" for adjective in attribute.much[:2]]
            for unit in attribute.units[:2]:
                verb = self.pick(("live", "are there", "are")) if unit in ("people", "inhabitants") else "are there"
                forms += [f"how many {unit} does {known} have", f"how many {unit} {verb} in {known}"]
        return self.pick(forms), Hop(attribute.key)

    def _conditions(self, kinds: Sequence[str]) -> list[Condition]:
        """Filters come before a superlative, which is among what they leave."""
        filters, has_extreme = self.chance.choices(
            [(0, False), (0, True), (1, False), (1, True), (2, False)], (10, 28, 42, 13, 7)
        )[0]
        conditions = [self._filter(kinds) for _ in range(filters)]
        conditions.sort(
            key=lambda condition: (condition.hop.operator != "with", condition.hop.operator in ("most", "fewest"))
        )
        if has_extreme and not any(condition.hop.operator in ("most", "fewest") for condition in conditions):
            conditions.append(self.maker.extreme(self._attribute(kinds)))
        return [condition for condition in conditions if condition.predicates]

    def _filter(self, kinds: Sequence[str]) -> Condition:
        other, roll = self.pick(self.plain.entities), self.chance.random()
        if roll < 0.27:
            return self.maker.bound(self._attribute(kinds))
        if roll < 0.36:
            return self.maker.beyond(self._attribute(kinds), other)
        if roll < 0.42:
            return self.maker.apart_from(other)
        schema, inverse = self.pick(self.plain.leaving(kinds, self.plain.typed))
        words, hop = self.plain.words(schema, inverse, 0), Hop(schema.key, inverse)
        noun = "" if inverse else words.noun
        if roll >= 0.54:
            return self.maker.linked(hop, words.away, noun, other, wanted=roll < 0.8)
        if noun and (not words.away or self.chance.random() < 0.6):
            return self.maker.by_count(hop, plural_noun(noun), "has")
        return self.maker.by_count(hop, plural_noun(words.kind), words.away or "has")

    def _attribute(self, kinds: Sequence[str]) -> Attribute:
        return self.pick([one for one in self.attributes if set(kinds) & set(one.kinds)] or self.attributes)

    def _asked(
        self, things: str, words: Wording, known: str, conditions: list[Condition], kinds: Sequence[str], back: Hop
    ) -> tuple[str, list[Hop], list[str]]:
        """The question, the hops after the conditions, and the kinds that those reach.

        `back` leads from the set to `known`. A wording may change `conditions`.
        """
        roll = self.chance.random()
        picks_one = any(
            c.hop.operator in ("largest", "smallest", "latest", "earliest", "most", "fewest") for c in conditions
        )
        if not conditions or (roll < 0.17 and not picks_one):
            return self._counted(things, words, known, conditions), [COUNT], []
        if roll > 0.75:
            phrase = f"the {self._modified(things, conditions)}"
            if roll > 0.94:
                text, hop = self._ask_measure(self._attribute(kinds), phrase)
                return text, [hop], []
            schema, inverse = self.pick(self.plain.leaving(kinds, self.plain.typed))
            last = self.plain.words(schema, inverse)
            return self.plain.ask(last, phrase), [Hop(schema.key, inverse)], [last.kind]
        *inner, final = conditions
        narrowed, said = self._modified(things, inner), self._agreeing(final, words)
        which = self.pick(("which", "what"))
        forms = 3 * [self.pick(ASKING).format(f"the {self._modified(things, conditions)}")]
        forms += 2 * [f"{which} {narrowed} {said}"] + [f"which of the {narrowed} {said}"]
        forms += [f"{self.pick(('of', 'among', 'out of'))} the {narrowed}, which {self.pick(('', 'one'))} {said}"]
        if (
            final.hop.operator in ("with", "without")
            and final.operand
            and self.chance.random() < 0.25
            and words.towards
        ):
            # The same relation twice: "borders both A and B".
            both = (
                self.pick(("both {} and {}", "{} and {}", "{} as well as {}"))
                if final.hop.operator == "with"
                else "{} but not {}"
            )
            conditions[:] = [final._replace(hop=replace(back, operator=final.hop.operator))]
            return f"{which} {words.kind} {words.towards} {both.format(known, final.operand)}", [], []
        if words.towards and not picks_one:
            joined, core = self.pick(("and", "and", "and also", "but")), f"{words.towards} {known}"
            kind = self._modified(words.kind, inner)
            forms += 2 * [f"{which} {kind} {core} {joined} {said}"] + [f"{which} {kind} {said} and {core}"]
            forms += [f"{which} {self._modified(kind, [final])} {core}"] + [
                f"{which} {kind} {core} {after}" for after in final.after_noun[:1]
            ]
            if final.hop.operator == "except":
                forms += 2 * [f"{final.after_noun[0]}, {which} {kind} {core}"]
        return self.pick(forms), [], []

    def _counted(self, things: str, words: Wording, known: str, conditions: list[Condition]) -> str:
        narrowed, kinds = self._modified(things, conditions), plural_noun(words.kind)
        forms = 2 * [self.pick(COUNTING).format(narrowed)]
        if conditions:
            said = plural_verb(self.pick(conditions[-1].predicates))
            forms += 3 * [f"how many {self._modified(things, conditions[:-1])} {said}"]
        elif known:
            forms += 3 * [f"how many {kinds} {plural_verb(words.towards)} {known}"] * bool(words.towards)
            forms += 2 * [f"how many {kinds} {inverted(words.away, known)}"] * bool(words.away)
            forms += 3 * [f"how many {kinds if words.inverse else plural_noun(words.noun) or kinds} does {known} have"]
        return self.pick(forms)

    def _modified(self, things: str, conditions: Sequence[Condition]) -> str:
        for condition in conditions:
            said = self.pick(condition.predicates)
            forms = [f"{things} {self.pick(('that', 'which', 'that also'))} {self.pick((said, plural_verb(said)))}"]
            forms += [
                f"{things} {after}"
                for after in (*condition.after_noun, participle(said))
                if after and after[:4] != "the "
            ][:3]
            forms += 3 * [f"{adjective} {things} {condition.by}" for adjective in condition.before_noun]
            things = self.pick(forms)
        return things

    def _agreeing(self, condition: Condition, words: Wording) -> str:
        said = self.pick(condition.predicates)
        return plural_verb(said) if words.kind.endswith("s") else said
