from msgspec.structs import replace

from hoplens.annotations import Relation, Span, sentence_from_words
from hoplens.annotations.suspects import contradicted_by_model, contradicted_by_twins, corrected
from hoplens.model.runtime.analysis.mixing import mixed_entities, mixed_relations


def labelled(text, *spans):
    return replace(sentence_from_words(text.split()), entities=spans, confirmed=("entities",))


def test_a_span_that_is_too_short_is_one_mistake_and_its_fix_replaces_it():
    given = labelled("Imre Sol left", Span(0, 1, "PER"))
    [suspect] = contradicted_by_model(
        1, given, replace(given, entities=(Span(0, 2, "PER", confidence=0.9),)), "entities"
    )
    assert corrected(given, suspect).entities == (Span(0, 2, "PER"),)


def test_a_link_is_no_mistake_and_survives_a_fix():
    given = labelled("Imre left Avel", Span(0, 1, "PER", "Imre Sol"), Span(2, 3, "ORG", "Avel"))
    suggested = replace(given, entities=(Span(0, 1, "PER", confidence=0.9), Span(2, 3, "LOC", confidence=0.9)))
    [suspect] = contradicted_by_model(1, given, suggested, "entities")
    assert corrected(given, suspect).entities == (given.entities[0], Span(2, 3, "LOC", "Avel"))


def test_the_same_sentence_or_name_elsewhere_outvotes_a_label():
    sentences = {n: labelled(f"Avel {n}", Span(0, 1, "LOC")) for n in (1, 2, 3)}
    sentences |= {
        4: labelled("Avel 4", Span(0, 1, "ORG")),
        5: labelled("Avel 1"),
        6: labelled("Sol", Span(0, 1, "PER")),
    }
    sentences[7] = labelled("Sol shines", Span(0, 1, "LOC"))
    assert {(s.sentence_id, s.proposed.label, s.twin) for s in contradicted_by_twins(sentences)} == {
        (4, "LOC", 1),
        (5, "LOC", 1),
    }


def test_labels_that_nobody_corrected_stay_with_the_untuned_heads():
    untuned = [Span(0, 1, "PER"), Span(2, 3, "MISC"), Span(4, 5, "ORG"), Span(6, 7, "ORG")]
    tuned = [Span(0, 1, "LOC"), Span(2, 4, "genre"), Span(4, 5, "LOC")]
    assert mixed_entities(untuned, tuned, {"genre", "ORG"}) == (untuned[0], *tuned[1:])
    first, second = ([Relation((0, 1), tail, label) for label in ("is", "plays")] for tail in ((1, 2), (2, 3)))
    assert mixed_relations(first, second, {"plays"}) == (first[0], second[1])
