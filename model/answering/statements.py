"""What a document's sentence states about entities, in the shape of facts.

A labelled relation is a statement. So is each entity's place in the dependency tree, named by the words that govern it:
"It was designed by Ada Lovelace" states *designed by* between the document's title and Ada Lovelace.
"""

from collections.abc import Iterator, Mapping

from ...annotations import ROOT, Fact, Sentence, TokenRange, name_key
from .syntax import dependency, dependents, top_token, upwards

SAME_ROLE = ("conj", "appos", "flat")
MARKS = {"TIME": " (date)", "NUM": " (number)"}  # so that "born in Colmar in 1834" states two different things


def kind_words(sentence: Sentence) -> list[int]:
    """In "It is a stone toll bridge": toll, stone, and last bridge."""
    named = {index for span in sentence.entities for index in range(*span.range)}
    found = []
    for index, token in enumerate(sentence.tokens):
        if token.head == ROOT and token.pos == "NOUN" and dependents(sentence, index, "cop"):
            nouns = (i for i in range(index) if dependency(sentence, i) in ("compound", "amod", "conj"))
            inside = (i for i in nouns if index in upwards(sentence, i) and sentence.tokens[i].pos == "NOUN")
            first = min(dependents(sentence, index, "det"), default=index)
            found += [*reversed([i for i in inside if i > first]), index]
    return [index for index in found if index not in named]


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
    yield from (Fact(_subject(sentence, index, entity_at, title), "kind", kind) for index, kind in kinds.items())
    marks = {span.range: MARKS.get(span.label, "") for span in sentence.entities}
    for tokens, entity in entities.items():
        role = next(
            (i for i in upwards(sentence, top_token(sentence, tokens)) if dependency(sentence, i) not in SAME_ROLE),
            None,
        )
        if role is None:
            continue
        if dependency(sentence, role) == "nsubj":
            if title not in entities.values() and (verb := sentence.tokens[role].head) is not None:
                yield Fact(entity, sentence.words[verb].lower(), title)
        elif name := _governing_words(sentence, role, entity_at):
            yield Fact(_subject(sentence, role, entity_at, title), name + marks.get(tokens, ""), entity)


def _governing_words(sentence: Sentence, role: int, entity_at: Mapping[int, str]) -> str:
    markers = dependents(sentence, role, "case")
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
    return " ".join(sentence.words[index].lower() for index in indexes)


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
