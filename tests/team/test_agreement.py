from collections import Counter

import pytest
from msgspec.structs import replace

from hoplens.annotations import LAYERS, HoplensError, Relation, Sentence, Span, Token, sentence_from_words
from hoplens.annotations.agreement import agreement, kappa
from hoplens.annotations.choices import choices, with_choices
from hoplens.annotations.completion import without_layers
from hoplens.annotations.merging import differences, merged

PLAIN = sentence_from_words(["Imre", "Sol", "left", "Avel"])


def with_entities(*spans):
    return replace(PLAIN, entities=tuple(Span(*span) for span in spans), confirmed=("entities",))


def with_heads(*arcs):
    tokens = tuple(
        replace(token, head=head, dependency=name) for token, (head, name) in zip(PLAIN.tokens, arcs, strict=True)
    )
    return replace(PLAIN, tokens=tokens, confirmed=("dependencies",))


def test_kappa_of_a_table_worked_by_hand():
    # 70% are the same, and 50% would be by chance.
    assert kappa(Counter({("y", "y"): 20, ("y", "n"): 5, ("n", "y"): 10, ("n", "n"): 15})) == pytest.approx(0.4)
    assert kappa(Counter({("y", "y"): 9})) is None


def test_alpha_with_missing_labels_is_that_of_krippendorffs_own_example():
    rows = {"a": "123321412...", "b": "1233224125.3", "c": ".3332342251.", "d": "12332441251."}
    units = [
        (
            n,
            {
                name: Sentence("x", (Token(0, 1, row[n]),), confirmed=("pos",))
                for name, row in rows.items()
                if row[n] != "."
            },
        )
        for n in range(12)
    ]
    assert agreement(units, "pos").alpha == pytest.approx(0.743, abs=5e-4)


def test_spans_are_compared_by_pair_and_label_and_a_confusion_names_its_sentences():
    first = {"ada": with_entities((0, 2, "PER"), (3, 4, "LOC")), "bo": with_entities((0, 2, "PER"), (3, 4, "ORG"))}
    second = {"ada": with_entities((0, 2, "PER")), "bo": with_entities(), "cy": replace(PLAIN, confirmed=("pos",))}
    together, pair = agreement([(7, first), (8, second)], "entities").pairs
    assert (together.f1, pair.annotators, pair.sentences) == (2 / 5, ("ada", "bo"), 2)
    assert {one.label: one.f1 for one in pair.labels} == {"PER": 2 / 3, "LOC": 0, "ORG": 0}
    assert {(c.first, c.second): c.sentences for c in pair.confusion} == {
        ("PER", "PER"): [],
        ("LOC", "ORG"): [7],
        ("PER", ""): [8],
    }


def test_the_same_span_agrees_whatever_the_tokens():
    joined = Sentence(PLAIN.text, (Token(0, 8), *PLAIN.tokens[2:]), (Span(0, 1, "PER"),), confirmed=("entities",))
    found = agreement([(1, {"ada": with_entities((0, 2, "PER")), "bo": joined})], "entities")
    assert (found.pairs[0].f1, found.pairs[0].kappa, found.alpha) == (1, 1, 1)


def test_attachment_counts_heads_and_f1_their_labels_too():
    ada = with_heads((2, "nsubj"), (0, "flat"), (-1, "root"), (2, "obj"))
    bo = with_heads((2, "nsubj"), (2, "flat"), (-1, "root"), (2, "obl"))
    pair = agreement([(1, {"ada": ada, "bo": bo})], "dependencies").pairs[0]
    assert (pair.attachment, pair.f1) == (0.75, 0.5)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_can_be_rebuilt_from_its_choices(layer):
    tree = with_heads((2, "nsubj"), (0, "flat"), (-1, "root"), (2, "obj"))
    whole = replace(
        tree,
        tokens=tuple(replace(token, pos="X", features=("Polarity=Neg",)) for token in tree.tokens),
        entities=(Span(0, 2, "PER", "Imre Sol"), Span(1, 2, "MISC")),
        constituents=(Span(0, 4, "SBAR"), Span(0, 4, "S"), Span(0, 2, "NP")),
        relations=(Relation((0, 2), (3, 4), "home"), Relation((0, 2), (3, 4), "work")),
        confirmed=(),
    )
    assert with_choices(without_layers(whole, [layer]), layer, choices(whole, layer)) == whole


def test_only_differences_are_asked_about_and_each_layer_comes_from_those_who_confirmed_it():
    tagged = replace(
        with_entities((0, 2, "PER")),
        tokens=tuple(replace(t, pos="X") for t in PLAIN.tokens),
        confirmed=("entities", "pos"),
    )
    guessed = replace(with_entities((0, 2, "PER"), (3, 4, "LOC")), constituents=(Span(0, 4, "S", confidence=0.9),))
    given = {"ada": tagged, "bo": guessed, "cy": guessed}
    [difference] = differences(given)
    assert [option.annotators for option in difference.options] == [["bo", "cy"], ["ada"]]
    assert merged(given, [0]) == replace(tagged, entities=guessed.entities)
    with pytest.raises(HoplensError, match="one option for each"):
        merged(given, [2])


def test_picks_that_make_no_tree_are_refused():
    ada = with_heads((2, "nsubj"), (0, "flat"), (-1, "root"), (2, "obj"))
    bo = with_heads((1, "compound"), (2, "nsubj"), (-1, "root"), (2, "obj"))
    with pytest.raises(HoplensError, match="cycle"):
        merged({"ada": ada, "bo": bo}, [1, 0])


def test_with_other_tokens_one_version_is_taken_whole():
    joined = Sentence(PLAIN.text, (Token(0, 8), *PLAIN.tokens[2:]), (Span(0, 1, "PER"),), confirmed=("entities",))
    assert merged({"ada": with_entities((3, 4, "LOC")), "bo": joined}, [1]) == joined
