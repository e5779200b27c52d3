"""Ties a question's mentions to entities."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ...annotations import Sentence, Span, TokenRange, name_key
from ...annotations.knowledge import bare_title
from ...annotations.trace import Link
from ..knowledge import Knowledge
from .noun_chains import CLITICS

MAX_NAME_TOKENS = 16
MAX_LINKS = 5
MIN_TYPO_LETTERS, MAX_TYPO_LETTERS = 5, 60
ADJECTIVE_ENDINGS, PLACE_ENDINGS = ("an", "ian", "ese", "ish", "ic"), ("", "a", "e", "ia", "o", "y")
LETTERS = string.ascii_lowercase + " "
CONTENT_TAGS = ("NOUN", "PROPN", "NUM", "ADJ", "X")
CONVINCING = 0.65
LESS_LIKELY = 0.3  # the score of a link that a better-spelt or more name-like one rivals

Names = Mapping[TokenRange, Sequence[str]]


def known_names(sentence: Sentence, knowledge: Knowledge) -> dict[TokenRange, list[str]]:
    """Every run of tokens that spells a known name. Outer punctuation is part of it only where the name has it too."""
    count = len(sentence.tokens)
    ranges = [
        (start, end) for start in range(count) for end in range(start + 1, min(count, start + MAX_NAME_TOKENS) + 1)
    ]
    keys = {tokens: key for tokens in ranges if (key := name_key(sentence.text_of(tokens)))}
    named, is_word = knowledge.entities_named(set(keys.values())), [bool(name_key(word)) for word in sentence.words]
    return {
        (start, end): named[key]
        for (start, end), key in keys.items()
        if key in named and ((is_word[start] and is_word[end - 1]) or sentence.text_of((start, end)) in named[key])
    }


def misspelt_names(sentence: Sentence, names: Names, knowledge: Knowledge) -> dict[TokenRange, list[str]]:
    """Each unknown entity span that is one slip of the finger from just one known name.

    The first letter and all digits must be right: Gambia is no misspelling of Zambia, nor Apollo 12 of Apollo 11.
    """
    found = {}
    for span in sentence.entities:
        key = name_key(sentence.text_of(span.range))
        is_known = any(2 * _overlap(span.range, tokens) > 1 for tokens in names)
        if not is_known and span.label not in ("TIME", "NUM") and MIN_TYPO_LETTERS <= len(key) <= MAX_TYPO_LETTERS:
            near = knowledge.entities_named(set(_slips(key)))
            if len(near) == 1:
                (found[span.range],) = near.values()
    return found


def names_in_text(sentence: Sentence, names: Names, knowledge: Knowledge) -> dict[TokenRange, list[str]]:
    """Each entity span that no fact or title knows, but that a document spells out."""
    unknown = [
        span.range
        for span in sentence.entities
        if span.label not in ("TIME", "NUM") and not any(a <= span.start and span.end <= b for a, b in names)
    ]
    spelt = ((tokens, sentence.text_of(tokens)) for tokens in unknown)
    return {tokens: [name] for tokens, name in spelt if knowledge.sentences_about(name, 1)}


def names_behind_adjectives(sentence: Sentence, names: Names, knowledge: Knowledge) -> dict[TokenRange, list[str]]:
    """ "Marnish" may stand for Marn, and "Outer Avelian" for Outer Avelia."""
    found = {}
    for span in sentence.entities:
        if sentence.tokens[span.end - 1].pos in ("ADJ", "PROPN") and span.range not in names:
            key = name_key(sentence.text_of(span.range))
            roots = [key.removesuffix(ending) for ending in ADJECTIVE_ENDINGS if key.endswith(ending)]
            near = knowledge.entities_named({root + end for root in roots if len(root) > 2 for end in PLACE_ENDINGS})
            if len(near) == 1:
                (found[span.range],) = near.values()
    return found


def _slips(key: str) -> Iterator[str]:
    for place in range(1, len(key) + 1):
        before, after = key[:place], key[place:]
        yield from (before + letter + after for letter in LETTERS)
        if after and not after[0].isdigit():
            yield from (before + letter + after[1:] for letter in ("", *LETTERS))
            yield before + after[1:2] + after[0] + after[2:]


def fitted_to_names(sentence: Sentence, names: Names, only_marked: bool) -> Sentence:
    """Moves suggested entity spans onto known names and, unless `only_marked`, adds those that the tagger missed.

    The editor then shows the spans that the run really starts from. A person's spans stay as they are.
    """
    fixed = [span for span in sentence.entities if span.confidence is None or span.entity]
    backing = {tokens: support(sentence, tokens, entities) for tokens, entities in names.items()}
    chosen: list[TokenRange] = []
    for tokens in sorted(backing, key=lambda tokens: -backing[tokens]):
        marked = any(_overlap(tokens, span.range) for span in sentence.entities)
        wanted = backing[tokens] >= CONVINCING or (backing[tokens] > 0 and not chosen and not sentence.entities)
        free = not any(_overlap(tokens, other) for other in [*chosen, *(span.range for span in fixed)])
        if wanted and free and (marked or not only_marked):
            chosen.append(tokens)

    def fitted(tokens: TokenRange) -> TokenRange:
        return (
            max(chosen, key=lambda name: _overlap(tokens, name)) if any(_overlap(tokens, n) for n in chosen) else tokens
        )

    spans = [span for span in sentence.entities if span in fixed or not any(_overlap(span.range, n) for n in chosen)]
    for start, end in chosen:
        nearest = max(sentence.entities, key=lambda span: _overlap(span.range, (start, end)), default=None)
        if nearest and _overlap(nearest.range, (start, end)):
            spans.append(replace(nearest, start=start, end=end))
        else:
            spans.append(Span(start, end, "MISC", confidence=0.5))
    relations = {}
    for relation in sentence.relations:
        if relation.confidence is not None:
            relation = replace(relation, head=fitted(relation.head), tail=fitted(relation.tail))
        if relation.head != relation.tail:
            relations.setdefault((relation.head, relation.tail, relation.label), relation)
    return replace(sentence, entities=tuple(sorted(spans, key=lambda s: s.range)), relations=tuple(relations.values()))


def links_of(sentence: Sentence, names: Names) -> list[Link]:
    """Each entity span's own link or else all entities of its name; failing that, of the longest name inside it."""
    any_name_like = any(_looks_like_a_name(sentence, span.range) for span in sentence.entities)
    links: dict[str, Link] = {}
    for span in sentence.entities:
        inside = [tokens for tokens in names if span.start <= tokens[0] and tokens[1] <= span.end]
        mention = max(inside, key=lambda tokens: _overlap(tokens, span.range), default=span.range)
        if span.entity:
            links[span.entity] = Link(span.entity, span.range, 1.0)
        elif 2 * _overlap(mention, span.range) >= 1 and (span.confidence is None or support(sentence, mention, ())):
            entities, text = names.get(mention, ()), sentence.text_of(mention)
            weak = span.confidence is not None and any_name_like and not _looks_like_a_name(sentence, span.range)
            for entity in entities:
                inexact = text in entities and text not in (entity, bare_title(entity))
                if not inexact or bare_title(entity).casefold() == text.casefold():
                    score = LESS_LIKELY ** (weak + (inexact and not text.islower()))
                    links.setdefault(entity, Link(entity, span.range, score))
    return sorted(links.values(), key=lambda link: -link.score)[:MAX_LINKS]


def plain_names(sentence: Sentence, names: Names, links: Sequence[Link]) -> dict[TokenRange, list[str]]:
    """Ordinary words that the knowledge also has as entities, such as a colour or a crop. They may be meant as such."""
    chosen: dict[TokenRange, list[str]] = {}
    sure = [link.mention for link in links if link.mention and link.score == 1]
    for tokens in sorted(names, key=lambda tokens: (tokens[0] - tokens[1], tokens)):
        is_content = all(token.pos in CONTENT_TAGS for token in sentence.tokens[slice(*tokens)])
        if is_content and not any(_overlap(tokens, other) for other in (*sure, *chosen)):
            chosen[tokens] = list(names[tokens])
    return chosen


def is_common_noun(sentence: Sentence, link: Link) -> bool:
    return bool(link.mention) and all(token.pos == "NOUN" for token in sentence.tokens[slice(*link.mention)])


def has_an_unknown_name(sentence: Sentence, links: Sequence[Link]) -> bool:
    names = [span.range for span in sentence.entities if span.label not in ("TIME", "NUM")]
    unknown = (name for name in names if not any(link.mention and _overlap(name, link.mention) for link in links))
    return any(_looks_like_a_name(sentence, name) for name in unknown)


def class_links(sentence: Sentence, knowledge: Knowledge) -> list[Link]:
    """The first noun that names an entity, as it stands or in the singular: "towns" may mean the class *town*."""
    for index, (word, token) in enumerate(zip(map(name_key, sentence.words), sentence.tokens, strict=True)):
        if token.pos == "NOUN":
            keys = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
            if named := knowledge.entities_named(keys):
                return [Link(entity, (index, index + 1), 1.0) for entity in named[min(named, key=keys.index)]]
    return []


def support(sentence: Sentence, tokens: TokenRange, entities: Sequence[str]) -> float:
    """How much speaks for a name being meant: the tagger's spans, capitals, length, exact spelling, an 's."""
    start, end = tokens
    tagged = max((_overlap(tokens, span.range) for span in sentence.entities), default=0.0)
    if any(span.label == "PER" and span.start == start and end < span.end for span in sentence.entities) and all(
        token.pos == "PROPN" for token in sentence.tokens[start : end + 1]
    ):
        return 0.0  # a first name alone is somebody else
    name_like = _looks_like_a_name(sentence, tokens)
    content = [token.pos in CONTENT_TAGS for token in sentence.tokens[start:end]]
    if not (tagged or name_like or any(content)):
        return 0.0
    if all(content) and any(start <= span.start and span.end <= end for span in sentence.entities):
        tagged = 1.0  # the tagger often stops at the capitals, as in "Polish zloty"
    spelt_exactly = sentence.text_of(tokens) in map(bare_title, entities)
    owns = end - start > 1 and end < len(sentence.tokens) and sentence.text_of((end, end + 1)) in CLITICS
    return 0.05 + 0.9 * tagged + 0.5 * name_like + 0.25 * (end - start - 1) + 0.2 * spelt_exactly + 0.4 * owns


def _looks_like_a_name(sentence: Sentence, tokens: TokenRange) -> bool:
    """A capital that opens the sentence does not count."""
    text = sentence.text_of(tokens)
    return any(char.isupper() or char.isdigit() for char in text[tokens[0] == 0 :]) and text != "I"


def _overlap(first: TokenRange, second: TokenRange) -> float:
    """Shared tokens, as a share of all those in either."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return max(0, shared) / (max(first[1], second[1]) - min(first[0], second[0]))
