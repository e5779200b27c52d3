"""Turns a tree in the ClearNLP style, where prepositions and copulas govern, into UD's, where content words do."""

from collections import defaultdict
from collections.abc import Sequence

from ..annotations import ROOT

Arc = tuple[int, str]  # a word's head and label
RENAMED = {
    "dobj": "obj", "dative": "iobj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass",
    "poss": "nmod:poss", "relcl": "acl:relcl", "prt": "compound:prt", "predet": "det:predet", "preconj": "cc:preconj",
    "neg": "advmod", "quantmod": "advmod", "npadvmod": "obl:unmarked", "intj": "discourse", "meta": "dep",
    "oprd": "xcomp", "attr": "xcomp", "acomp": "xcomp", "prep": "obl", "agent": "obl:agent", "pobj": "obl",
    "pcomp": "advcl",
}  # fmt: skip
NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")


def from_clear_style(arcs: Sequence[Arc], tags: Sequence[str]) -> list[Arc]:
    heads, labels = [head for head, _ in arcs], [label for _, label in arcs]
    below: dict[int, list[int]] = defaultdict(list)
    for word, head in enumerate(heads):
        below[head].append(word)

    def attach(word: int, head: int, label: str) -> None:
        below[heads[word]].remove(word)
        below[head].append(word)
        heads[word], labels[word] = head, label

    def first_below(word: int, *wanted: str) -> int | None:
        return min((child for child in below[word] if labels[child] in wanted), default=None)

    def promote(content: int, function: int, function_label: str) -> None:
        attach(content, heads[function], labels[function])
        for child in list(below[function]):
            attach(child, content, labels[child])
        attach(function, content, function_label)

    for word in range(len(heads)):
        if (noun := first_below(word, "pobj")) is not None:
            promote(noun, word, "case")
        elif (clause := first_below(word, "pcomp")) is not None:
            promote(clause, word, "mark")
            labels[clause] = "acl" if heads[clause] != ROOT and tags[heads[clause]] in NOMINAL else labels[clause]
    for word, head in enumerate(heads):
        if labels[word] == "prep" and tags[head] in NOMINAL:
            labels[word] = "nmod"
        elif labels[word] == "aux" and tags[word] == "PART":
            labels[word] = "mark"
    for word, tag in enumerate(tags):
        if tag == "AUX" and (predicate := first_below(word, "attr", "acomp", "prep")) is not None:
            promote(predicate, word, "cop")
    for word in range(len(heads)):
        if labels[word] == "cc" and (later := [c for c in below[heads[word]] if labels[c] == "conj" and c > word]):
            attach(word, min(later), "cc")
    for word in range(len(heads)):
        while labels[word] == "conj" and labels[heads[word]] == "conj":
            attach(word, heads[heads[word]], "conj")
    return [(head, RENAMED.get(label, label)) for head, label in zip(heads, labels, strict=True)]
