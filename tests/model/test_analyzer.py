import pytest
from msgspec.structs import replace

from hoplens.annotations import ROOT, Sentence, Span, sentence_from_words
from hoplens.annotations.validation import check_labels
from hoplens.model.relation_names import name_words

TEXTS = ["Who wrote it?", "🚀 to Oslo\u200b  now", "The river rises in the hills, and it meets the sea at Port Avel."]


def labels(sentence):
    tokens = [(token.pos, token.head, token.dependency) for token in sentence.tokens]
    return tokens, [(span.range, span.label) for span in (*sentence.entities, *sentence.constituents)]


def test_batched_equals_single(tiny_model):
    sentences = [Sentence(text) for text in TEXTS]
    singly = [tiny_model.analyze([sentence])[0] for sentence in sentences]
    assert list(map(labels, tiny_model.analyze(sentences))) == list(map(labels, singly))


def test_given_tokens_and_ids_are_kept(tiny_model):
    given = Sentence("can't go", sentence_from_words(["can't", "go"]).tokens, id="s1", extras={"conllu": "x"})
    (analysed,) = tiny_model.analyze([given])
    assert (analysed.words, analysed.id, analysed.extras) == (["can't", "go"], "s1", {"conllu": "x"})
    assert all(0 <= token.pos_confidence <= 1 for token in analysed.tokens)


def test_given_labels_make_no_difference(tiny_model, parsed):
    labelled = parsed("Imre/X/1/dep sleeps/X/-1/root", entities=[(0, 2)])
    assert tiny_model.analyze([labelled]) == tiny_model.analyze([sentence_from_words(labelled.words)])


def test_a_sentence_longer_than_the_window_gets_one_valid_tree_over_all_its_words(tiny_model):
    (analysed,) = tiny_model.analyze([sentence_from_words(["Riverside", "of"] * 200)])
    assert len(tiny_model.encoder.pieces.windows(analysed.words)) > 1
    assert all(token.pos for token in analysed.tokens)
    assert [token.head for token in analysed.tokens].count(ROOT) == 1
    check_labels(replace(analysed, confirmed=("dependencies",)))
    assert max(span.end for span in analysed.constituents) == 400


def test_every_suggestion_has_a_confidence(tiny_model):
    for sentence in tiny_model.analyze([Sentence(text) for text in TEXTS]):
        check_labels(sentence)
        labelled = (*sentence.entities, *sentence.constituents, *sentence.relations)
        confidences = [label.confidence for label in labelled]
        confidences += [chance for token in sentence.tokens for chance in (token.pos_confidence, token.head_confidence)]
        assert all(0 <= confidence <= 1 for confidence in confidences)
        assert sentence.constituents[0].range == (0, len(sentence.tokens))


@pytest.mark.parametrize("words", [3, 400])
def test_layers_that_are_not_asked_for_stay_as_given(tiny_model, words):
    (given,) = tiny_model.analyze([sentence_from_words(["Riverside"] * words)])
    given = replace(given, entities=(Span(0, words, "SHIP"),), confirmed=("entities", "pos"))
    (again,) = tiny_model.analyze([given], ("pos", "relations"))
    assert (again.entities, again.constituents, again.confirmed) == (given.entities, given.constituents, ("entities",))
    assert [token.head for token in again.tokens] == [token.head for token in given.tokens]


def test_blank_text_has_no_tokens(tiny_model):
    assert tiny_model.analyze([Sentence(" ")]) == [Sentence(" ")]


def test_typed_special_tokens_stay_text(tiny_model):
    pieces = tiny_model.encoder.pieces
    assert pieces.special.separator not in pieces.of_word("[SEP]")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("directed_by", ["directed", "by"]),
        ("film.film.directed_by", ["film", "directed", "by"]),
        ("http://example.org/ontology#birthPlace", ["birth", "Place"]),
        ("area in sq. km", ["area", "in", "sq", "km"]),
        ("->", ["->"]),
    ],
)
def test_a_relation_is_known_by_its_words(name, words):
    assert name_words(name) == words
