"""A first set of the generic relations *is*, *have* and *use*, read off gold dependency trees.

No public set labels them. These give the relation head something that corrections can then tune.
"""

from collections.abc import Iterator

from ....annotations import ROOT, Relation, Sentence
from ...word_features import relation_ends

VERBS = {
    "have": "have", "has": "have", "had": "have", "having": "have",
    "use": "use", "uses": "use", "used": "use", "using": "use",
}  # fmt: skip


def derive_generic_relations(sentence: Sentence) -> tuple[Relation, ...]:
    end_of = {index: (start, end) for start, end in relation_ends(sentence) for index in range(start, end)}
    found = {
        Relation(end_of[head], end_of[tail], label): None
        for head, label, tail in _between_words(sentence)
        if head in end_of and tail in end_of and end_of[head] != end_of[tail]
    }
    return tuple(found)


def _between_words(sentence: Sentence) -> Iterator[tuple[int, str, int]]:
    tokens, words = sentence.tokens, [word.lower() for word in sentence.words]

    def dependents(head: int, *labels: str) -> list[int]:
        return [index for index, token in enumerate(tokens) if token.head == head and token.dependency in labels]

    for index, token in enumerate(tokens):
        head = ROOT if token.head is None else token.head
        markers = {words[marker] for marker in dependents(index, "case")}
        if token.dependency == "nmod:poss" or (token.dependency == "nmod" and "of" in markers):
            yield index, "have", head
        elif token.dependency == "nmod" and "with" in markers:
            yield head, "have", index
        elif token.dependency == "appos":
            yield head, "is", index
        elif token.dependency == "nsubj" and dependents(head, "cop") and not dependents(head, "case"):
            yield index, "is", head
        elif token.pos == "VERB" and (label := VERBS.get(words[index])):
            described = [head] if token.dependency in ("acl", "acl:relcl") else []
            subjects = [word for word in dependents(index, "nsubj") if tokens[word].pos != "PRON"] or described
            if objects := dependents(index, "obj"):
                yield from ((subject, label, thing) for subject in subjects for thing in objects)
            elif words[index] == "used":
                things = described + dependents(index, "nsubj:pass")
                yield from ((user, label, thing) for user in dependents(index, "obl", "obl:agent") for thing in things)
