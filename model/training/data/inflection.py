"""Enough English word forms for made-up questions. A wrong form now and then costs the matcher nothing."""

import re

IRREGULAR_VERBS = {"is": "are", "was": "were", "has": "have", "goes": "go", "does": "do"}
IRREGULAR_PASTS = {
    "wrote": "write", "made": "make", "won": "win", "went": "go", "came": "come", "took": "take", "gave": "give",
    "bought": "buy", "built": "build", "taught": "teach", "fought": "fight", "led": "lead", "held": "hold",
    "found": "find", "drew": "draw", "flew": "fly", "paid": "pay", "lost": "lose", "fell": "fall", "got": "get",
    "had": "have", "shot": "shoot", "stood": "stand", "struck": "strike", "broke": "break", "ran": "run", "sat": "sit",
    "grew": "grow", "fled": "flee", "sent": "send", "lent": "lend", "spoke": "speak", "brought": "bring",
    "died": "die", "agreed": "agree", "refereed": "referee", "swore": "swear", "spun": "spin",
    "created": "create", "authored": "author", "majored": "major", "mentored": "mentor", "ruined": "ruin",
}  # fmt: skip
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


def infinitive(verb: str) -> str:
    """As it stands after "did" or "does"."""
    first, _, rest = verb.partition(" ")
    if first in IRREGULAR_PASTS or not first.endswith("ed"):
        return f"{IRREGULAR_PASTS.get(first) or plural_verb(first)} {rest}".rstrip()
    stem = re.sub(r"([bgmnprt])\1$", r"\1", re.sub("i$", "y", first[:-2]))
    had_e = stem == first[:-2] and re.search(
        r"([cuvz]|[^s]s|[nr]g|[bcp]l|[^aeo](at|[aiou]r|in|il|ul|[ou]t|[aei]d))$", stem
    )
    return f"{stem}{'e' * bool(had_e)} {rest}".rstrip()


def participle(verb: str) -> str:
    """As in "films *made by*" and "firms *supplying*". A past tense has none."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was", "are", "were"):
        return rest
    return f"{plural_verb(first).removesuffix('e')}ing {rest}".rstrip() if first.endswith("s") else ""


def inverted(verb: str, subject: str) -> str:
    """Question order."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was"):
        return f"{first} {subject} {rest}".rstrip()
    return f"{'does' if first.endswith('s') else 'did'} {subject} {infinitive(verb)}"


def negated(verb: str, negation: str) -> str:
    """`negation` is " not", "n't" or " never"."""
    first, _, rest = verb.partition(" ")
    if first in ("is", "was"):
        return f"{first}{negation} {rest}".rstrip()
    if negation == " never":
        return f"never {verb}"
    return f"{'does' if first.endswith('s') else 'did'}{negation} {infinitive(verb)}"


def degrees(adjective: str) -> tuple[str, str]:
    """The comparative and the superlative."""
    if adjective in IRREGULAR_DEGREES:
        return IRREGULAR_DEGREES[adjective]
    stem = re.sub("e?y$", "i", adjective.removesuffix("e")) if adjective != "dry" else "dri"
    if len(re.findall("[aeiouy]+", stem)) > 1 + stem.endswith(("i", "ow")) or adjective.endswith("ed"):
        return f"more {adjective}", f"most {adjective}"
    stem += stem[-1] * bool(re.search("[^aeiou][aeiou][gtn]$", adjective))
    return f"{stem}er", f"{stem}est"
