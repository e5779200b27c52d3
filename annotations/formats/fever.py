"""FEVER's spelling of sentences, labels and evidence. `question_json` reads its claims, and `fever_pages` its pages."""

import re

from msgspec import Raw, ValidationError, json

from ..knowledge import unescaped
from ..question import VERDICTS, SentenceReference

# Two annotation ids, a page and a line. A claim without enough information has neither page nor line.
_EVIDENCE = json.Decoder(list[list[tuple[int | None, int | None, str | None, int | None]]] | None)
_TIDYING = (
    (re.compile(r"`` ?| ?''"), '"'),
    (re.compile(r"(?<!\S)` ([^`]+?) '(?!\w)"), r"'\1'"),
    (re.compile(r" (?=(?:n't|'(?:s|d|m|ll|re|ve))\b)|(?<=s) (?='(?!\S))"), ""),
    (re.compile(r" (?=[)\]}]|[,.;:!?%]++(?!\w))"), ""),  # the space stays in "a .38 revolver"
    (re.compile(r"(?<=[(\[{]) |(?<=[$£€#]) (?=\d)"), ""),
)


def plain_sentence(text: str) -> str:
    """A sentence as a person would write it, from FEVER's tokens and escapes."""
    text = " ".join(unescaped(text).split())
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text


def verdicts(label: Raw) -> tuple[str, ...]:
    """The claim's one verdict, or none where the label is withheld."""
    given = json.decode(label) if label else None
    if given in (None, ""):
        return ()
    verdict = str(given).strip().lower().replace("_", " ")
    if verdict not in VERDICTS:
        raise ValueError(f"the label is {given!r}, and must be one of {', '.join(VERDICTS).upper()}")
    return (verdict,)


def evidence_sets(evidence: Raw) -> tuple[tuple[SentenceReference, ...], ...]:
    """Each proof once, though several annotators may have given it."""
    proofs: dict[frozenset[SentenceReference], tuple[SentenceReference, ...]] = {}
    try:
        groups = _EVIDENCE.decode(evidence) if evidence else None
    except ValidationError as error:
        raise ValueError('`evidence` must be a list of proofs, such as [[[7, 8, "Oslo", 0]]]') from error
    for group in groups or ():
        cited = [SentenceReference(page, line) for _, _, page, line in group if page and line is not None]
        if cited:
            proofs.setdefault(frozenset(cited), tuple(dict.fromkeys(cited)))
    return tuple(proofs.values())
