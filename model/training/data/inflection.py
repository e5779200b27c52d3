"""Enough English word forms for made-up questions. A wrong form now and then costs the matcher nothing."""

import re

IRREGULAR_VERBS = {"is": "are", "was": "were", "has": "have", "goes": "go", "does": "do"}
IRREGULAR_DEGREES = {
    "good": ("better", "best"), "bad": ("worse", "worst"), "far": ("farther", "farthest"),
    "well paid": ("better paid", "best paid"), "highly rated": ("higher rated", "highest rated"),
}  # fmt: skip


def plural_noun(noun: str) -> str:
    if noun == "person":
        return "people"
    if not noun or noun.endswith("s"):
        return noun
    if re.search("[^aeou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("ch", "sh")) else "s")


def plural_verb(verb: str) -> str:
    first, _, rest = verb.partition(" ")
    regular = re.sub(r"(?<=ss|ch|sh)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", first))
    return f"{IRREGULAR_VERBS.get(first, regular)} {rest}".rstrip()


def participle(verb: str) -> str:
    """As in "films *made by*" and "firms *supplying*". A past tense has none."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was", "are", "were"):
        return rest
    return f"{plural_verb(first).removesuffix('e')}ing {rest}".rstrip() if first.endswith("s") else ""


def inverted(verb: str, subject: str) -> str:
    """Question order. A past tense keeps its form."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was"):
        return f"{first} {subject} {rest}".rstrip()
    return f"{'does' if first.endswith('s') else 'did'} {subject} {plural_verb(first)} {rest}".rstrip()


def negated(verb: str, negation: str) -> str:
    """`negation` is " not", "n't" or " never"."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was"):
        return f"{first}{negation} {rest}".rstrip()
    if negation == " never":
        return f"never {verb}"
    return f"{'does' if first.endswith('s') else 'did'}{negation} {plural_verb(verb)}"


def degrees(adjective: str) -> tuple[str, str]:
    """The comparative and the superlative."""
    if adjective in IRREGULAR_DEGREES:
        return IRREGULAR_DEGREES[adjective]
    stem = re.sub("e?y$", "i", adjective.removesuffix("e")) if adjective != "dry" else "dri"
    if len(re.findall("[aeiouy]+", stem)) > 1 + stem.endswith(("i", "ow")) or adjective.endswith("ed"):
        return f"more {adjective}", f"most {adjective}"
    stem += stem[-1] * bool(re.search("[^aeiou][aeiou][gtn]$", adjective))
    return f"{stem}er", f"{stem}est"
