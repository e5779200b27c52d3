"""What a document's sentence states about entities, in the shape of facts.

A labelled relation is a statement. So is each entity's place in the dependency tree, named by the words that govern it:
"It was designed by Ada Lovelace" states *designed by* between the document's title and Ada Lovelace.
"""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from ...annotations import ROOT, Fact, Sentence, TokenRange, name_key
from ..values import read_date
from .syntax import dependency, dependents, top_token, upwards

SAME_ROLE = ("conj", "appos", "flat")
MARKS = {"TIME": " (date)", "NUM": " (number)"}  # so that "born in Colmar in 1834" states two different things


def kind_words(sentence: Sentence) -> list[int]:
    """In "It is a stone toll bridge": bridge, toll and stone."""
    named = {index for span in sentence.entities for index in range(*span.range)}
    return [i for i in reversed(_description(sentence)) if sentence.tokens[i].pos == "NOUN" and i not in named]


def _description(sentence: Sentence) -> range:
    """The words after "is a", up to the noun that they describe."""
    for index, token in enumerate(sentence.tokens):
        if token.head == ROOT and token.pos == "NOUN" and (copulas := dependents(sentence, index, "cop")):
            articles = [place for place in range(copulas[0], index) if sentence.tokens[place].pos == "DET"]
            return range(articles[0] + 1 if articles else index, index + 1)
    return range(0)


def statements(
    sentence: Sentence, title: str, entities: Mapping[TokenRange, str], kinds: Mapping[int, str]
) -> Iterator[Fact]:
    """`kinds` names the `kind_words`. Where a person has confirmed the relations, they are all that is stated."""
    for relation in sentence.relations:
        ends = relation.head, relation.tail
        if relation.confidence is None or all(end in entities for end in ends):
            head, tail = (entities.get(end) or sentence.text_of(end) for end in ends)
            yield Fact(head, relation.label, tail)
    if "relations" in sentence.confirmed:
        return
    entity_at = {index: entity for tokens, entity in entities.items() for index in range(*tokens)}
    description = _description(sentence)
    described = _subject(sentence, description[-1], entity_at, title) if description else title
    yield from (Fact(described, "is a" if i == description[-1] else "kind", kind) for i, kind in kinds.items())
    marks = {span.range: MARKS[span.label] for span in sentence.entities if span.label in MARKS}
    for tokens, entity in entities.items():
        role = next(
            (i for i in upwards(sentence, top_token(sentence, tokens)) if dependency(sentence, i) not in SAME_ROLE),
            None,
        )
        if role is None:
            continue
        if tokens[0] in description[:-1]:  # "a 1904 Swiss bridge"
            yield Fact(described, "year" if tokens in marks else "origin", entity)
        elif dependency(sentence, role) == "nsubj":
            if title not in entities.values() and (verb := sentence.tokens[role].head) is not None:
                yield Fact(entity, sentence.words[verb].lower(), title)
        else:
            subject, date = _subject(sentence, role, entity_at, title), read_date(entity)
            for name in _governing_words(sentence, role, entity_at):
                yield Fact(subject, name + marks.get(tokens, ""), entity)
                if date and len(date) > 1:
                    yield Fact(subject, f"{name} (year)", f"{date[0]:.0f}")


def _governing_words(sentence: Sentence, role: int, entity_at: Mapping[int, str]) -> list[str]:
    markers, sharing = dependents(sentence, role, "case"), []
    if role not in entity_at:
        indexes = [role]  # "its capital, Lisbon"
    elif copulas := dependents(sentence, role, "cop"):
        nouns = [i for i in dependents(sentence, role, "nsubj") if sentence.tokens[i].pos == "NOUN"]
        indexes = [*copulas, *markers] if markers else nouns
    else:
        governor = next((i for i in upwards(sentence, role) if i not in entity_at), None)
        if governor is None or sentence.tokens[role].head in entity_at:
            indexes = markers
        elif [sentence.words[marker] for marker in markers] == ["in"] and dependency(sentence, role) == "nmod":
            indexes = [*(dependents(sentence, governor, "cop") or [governor]), *markers]  # "is a tower in": *is in*
        else:
            indexes = [governor, *markers]
            sharing = [[other, *markers] for other in _joined_with(sentence, governor, role)]
    return [" ".join(sentence.words[index].lower() for index in name) for name in (indexes, *sharing) if name]


def _joined_with(sentence: Sentence, verb: int, role: int) -> list[int]:
    """The other verbs of "designed, built and owned by", with nothing of their own between them."""
    tokens = sentence.tokens

    def joins(index: int) -> bool:
        return tokens[index].pos in ("VERB", "CCONJ") or sentence.words[index] in (",", "-", "co")

    if tokens[verb].pos != "VERB":
        return []
    run = [*takewhile(joins, range(verb - 1, -1, -1)), *takewhile(joins, range(verb + 1, role))]
    verbs = [index for index in run if tokens[index].pos == "VERB"]
    inside = range(min([verb, *verbs]), max([verb, *verbs]))
    return verbs if any(tokens[index].pos == "CCONJ" for index in inside) else []


def _subject(sentence: Sentence, role: int, entity_at: Mapping[int, str], title: str) -> str:
    """The entity that the phrase describes or whose clause it stands in; or else what the document is about."""
    for index in upwards(sentence, role):
        if entity_at.get(index, entity_at.get(role)) != entity_at.get(role):
            return entity_at[index]
        for subject in dependents(sentence, index, "nsubj"):
            if subject in entity_at:
                is_short_title = set(name_key(entity_at[subject]).split()) <= set(name_key(title).split())
                return title if is_short_title else entity_at[subject]
    return title
