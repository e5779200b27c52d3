"""What a question asks for besides following relations. The analysis triggers each; the matcher then picks its step."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ...annotations import Sentence, TokenRange
from ...annotations.knowledge import Operator
from ...annotations.labels import COMPARATIVE, NEGATION, SUPERLATIVE
from ...annotations.trace import Link
from ..operators import COUNTING_WORDS
from ..values import read_value, values_in

Kind = Literal["extreme", "bound", "comparison", "intersection", "exclusion", "absence", "count"]
EXCLUDING = frozenset(("except", "besides", "excluding", "without", "outside", "apart", "aside", "lack", "lacks"))
COMPARING = frozenset(("than", "before", "after"))
BOUNDING = COMPARING | {
    "over", "under", "above", "below", "least", "most", "since", "until", "between", "exactly", "exceed", "exceeds",
    "exceeding",
}  # fmt: skip
# Wordings of a bound that leave no doubt. For others, such as "older than", the matcher picks the direction.
PLAIN_BOUNDS: dict[tuple[Operator, ...], tuple[str, ...]] = {
    ("above", "after"): ("more than", "greater than", "over", "exceeding", "after", "later than"),
    ("below", "before"): ("less than", "fewer than", "under", "before", "earlier than"),
    ("at least",): ("at least", "no less than", "no fewer than", "not less than", "not before", "or more"),
    ("at most",): ("at most", "no more than", "not more than", "not after", "or less", "or fewer"),
    ("equal",): ("exactly",),
}
ORDINALS = frozenset(("first", "last"))


class Condition(NamedTuple):
    kind: Kind
    tokens: TokenRange
    operands: tuple[str, ...] = ()  # the entities that a mention may mean, or a bound's one or two values
    # How much of its probability a path keeps if it passes the condition by. Near zero, no answer may ignore it.
    slack: float = 0.01
    is_doubtful: bool = False  # its words name an entity, but may be meant as ordinary words
    allowed: tuple[Operator, ...] = ()  # where its words settle the operator

    @property
    def is_strict(self) -> bool:
        return self.slack <= 0.01


class Start(NamedTuple):
    link: Link
    members: tuple[str, ...]  # several, where the question offers a choice: "A or B"


def conditions_of(
    question: Sentence, links: Sequence[Link], plain: Mapping[TokenRange, Sequence[str]]
) -> list[Condition]:
    """A word inside a name or a quotation triggers nothing. `plain` are ordinary words that name entities too."""
    names = [link.mention for link in links if link.mention and read_value(question.text_of(link.mention)) is None]
    names += [
        span.range
        for span in question.entities
        if span.label not in ("TIME", "NUM") and _is_capitalised(question, span.range)
    ]
    taken = {index for tokens in names for index in range(*tokens)}
    quotes = [index for index, word in enumerate(question.words) if word in ('"', "“", "”")]
    taken |= {index for first, last in zip(quotes[::2], quotes[1::2], strict=False) for index in range(first, last)}
    words = ["" if index in taken else word.lower() for index, word in enumerate(question.words)]
    bounds = list(_bounds(question, words))
    for bound in bounds:
        taken |= set(range(*bound.tokens))
    features = [() if index in taken else token.features for index, token in enumerate(question.tokens)]
    sure = {link.mention for link in links if link.mention and link.mention in names and link.score == 1}
    mentions = {mention: [link.entity for link in links if link.mention == mention] for mention in sure}

    bounded = {index for bound in bounds for index in range(*bound.tokens)}
    doubtful = {tokens: entities for tokens, entities in plain.items() if bounded.isdisjoint(range(*tokens))}

    found, last_end = bounds, 0
    negations = [i for i, word in enumerate(words) if NEGATION in features[i] or word in EXCLUDING]
    negations += [i for i in range(len(words)) if words[i : i + 2] == ["other", "than"]]
    for (start, end), entities in sorted((mentions | doubtful).items()):
        before = set(words[max(last_end, start - 3) : start])
        own = [index for index in negations if last_end <= index < start]
        continues = found and found[-1].kind == "exclusion" and set(words[last_end:start]) <= {",", "or", "nor", "the"}
        if (start, end) in doubtful and (not own or any(end <= first for first, _ in mentions)):
            if not own:
                found.append(Condition("intersection", (start, end), tuple(entities), 0.3, is_doubtful=True))
            continue
        if own or continues:
            found.append(Condition("exclusion", (start, end), tuple(entities)))
        elif before & COMPARING:
            found.append(Condition("comparison", (start, end), tuple(entities), 0.01 if "than" in before else 0.3))
        elif words[last_end:start] != [","]:  # "Avel, Marn" is one place
            found.append(Condition("intersection", (start, end), tuple(entities), 0.1))
        last_end = end
    found += [Condition("absence", (index, index + 1)) for index in negations if index >= last_end]

    for index, word in enumerate(words):
        if SUPERLATIVE in features[index] or (COMPARATIVE in features[index] and "than" not in words[index:]):
            if not (found and found[-1].kind == "extreme" and found[-1].tokens[1] == index):
                found.append(Condition("extreme", (index, index + 1)))
        elif word in ORDINALS:
            found.append(Condition("extreme", (index, index + 1), slack=1.0))
        elif word in COUNTING_WORDS:
            found.append(Condition("count", (index, index + 1), slack=0.01 if words[index - 1] == "how" else 1.0))
    return found


def _bounds(question: Sentence, words: Sequence[str]) -> Iterator[Condition]:
    """Each runs from its first bounding word, so that the "no" and "least" of a bound trigger nothing else."""
    values = []
    for first, last in values_in(question.text):
        inside = [index for index, token in enumerate(question.tokens) if token.start < last and token.end > first]
        if inside and all(words[index] for index in inside) and read_value(question.text[first:last]):
            values.append((inside[0], inside[-1] + 1, question.text[first:last]))
    while values:
        start, end, text = values.pop(0)
        operands, value = (text,), range(start, end)
        if (
            values
            and words[start - 1 : start] in (["between"], ["from"])
            and words[end : values[0][0]] in (["and"], ["to"])
        ):
            _, end, upper = values.pop(0)
            operands = _with_shared_scale(text, upper)
        is_bound = len(operands) > 1 or bool(BOUNDING.intersection(words[max(0, start - 2) : start]))
        while start and (
            words[start - 1] in {*BOUNDING, "no", "not"} or COMPARATIVE in question.tokens[start - 1].features
        ):
            start -= 1
        start -= words[start - 1 : start + 1] in (["at", "least"], ["at", "most"])
        if words[end : end + 1] == ["or"] and end + 1 < len(words) and COMPARATIVE in question.tokens[end + 1].features:
            end, is_bound = end + 2, True
        if is_bound or text[0].isdigit():  # the "one" of "which one" is no number
            wording = " ".join(words[index] for index in range(start, end) if index not in value)
            allowed = next((operators for operators, said in PLAIN_BOUNDS.items() if wording in said), ())
            yield Condition("bound", (start, end), operands, 0.01 if is_bound else 0.1, allowed=allowed)


def _with_shared_scale(lower: str, upper: str) -> tuple[str, str]:
    """ "Between 5 and 10 million" starts at 5 million."""
    scaled = " ".join([lower, *upper.split()[1:]])
    low, high = read_value(scaled), read_value(upper)
    return scaled if " " not in lower and low and high and len(high) == 1 and low <= high else lower, upper


def starts_of(question: Sentence, links: Sequence[Link], conditions: Sequence[Condition]) -> list[Start]:
    """No path starts from what the question only excludes or measures against."""
    tested = [c.tokens for c in conditions if c.is_strict and c.kind in ("exclusion", "comparison", "bound")]
    free = [
        link
        for link in links
        if not (link.mention and any(start <= link.mention[0] and link.mention[1] <= end for start, end in tested))
    ]
    best = {link.mention: link for link in reversed(free) if link.mention}
    words, chosen = [word.lower() for word in question.words], []
    weighs = any(condition.kind == "extreme" for condition in conditions)
    for mention in sorted(best):
        between = set(words[chosen[-1][1] : mention[0]]) - {"the"} if chosen else set()
        among = weighs and chosen and {"between", "of", "among"}.intersection(words[: chosen[0][0]][-2:])
        if not (between and between <= {",", "or", "vs", "versus", *["and"] * bool(among)}):
            if _is_choice(words, chosen):
                break
            chosen = []
        chosen.append(mention)
    if not _is_choice(words, chosen):
        return [Start(link, (link.entity,)) for link in free]
    members = tuple(dict.fromkeys(best[mention].entity for mention in chosen))
    choice = Start(Link(" or ".join(members), (chosen[0][0], chosen[-1][1]), 1.0), members)
    return [choice, *(Start(link, (link.entity,)) for link in free if link.mention not in chosen)]


def _is_choice(words: Sequence[str], mentions: Sequence[TokenRange]) -> bool:
    return len(mentions) > 1 and bool(set(words[mentions[-2][1] : mentions[-1][0]]) - {",", "the"})


def _is_capitalised(question: Sentence, tokens: TokenRange) -> bool:
    return question.text_of(tokens)[0].isupper()
