"""spaCy as a source of suggestions, and Hoplens inside spaCy."""

import pytest
import spacy
from spacy.tokens import DocBin

from hoplens.annotations import ROOT, HoplensError, Sentence
from hoplens.app import Project
from hoplens.model.universal_dependencies import from_clear_style


def test_a_project_takes_suggestions_from_its_spacy_pipeline_in_the_default_labels(spacy_pipeline, tmp_path):
    Project.create(tmp_path, spacy=spacy_pipeline).close()
    with Project.open(tmp_path) as project:
        sentence, blank = project.analyze(["Imre lives in Avel", " "])
    assert [(token.pos, token.head, token.dependency) for token in sentence.tokens] == [
        ("PROPN", 1, "nsubj"), ("VERB", ROOT, "root"), ("ADP", 3, "case"), ("PROPN", 1, "obl"),
    ]  # fmt: skip
    assert [(span.range, span.label) for span in sentence.entities] == [((3, 4), "LOC")]
    assert None not in (sentence.entities[0].confidence, sentence.tokens[0].pos_confidence)
    assert blank == Sentence(" ")


@pytest.mark.parametrize(("language", "name", "cause"), [("en", "no_such_pipeline", "Install it"), ("de", "", "'en'")])
def test_a_missing_or_foreign_pipeline_makes_no_project(spacy_pipeline, tmp_path, language, name, cause):
    with pytest.raises(HoplensError, match=cause):
        Project.create(tmp_path / "new", language, spacy=name or spacy_pipeline)
    assert not (tmp_path / "new").exists()


def test_copulas_prepositions_and_conjunctions_stop_governing():
    # "Avel is a port of Marn , Lisle and Tarn"
    tags = ["PROPN", "AUX", "DET", "NOUN", "ADP", "PROPN", "PUNCT", "PROPN", "CCONJ", "PROPN"]
    heads = [1, ROOT, 3, 1, 3, 4, 5, 5, 7, 7]
    labels = ["nsubj", "root", "det", "attr", "prep", "pobj", "punct", "conj", "cc", "conj"]
    assert from_clear_style(list(zip(heads, labels, strict=True)), tags) == [
        (3, "nsubj"), (3, "cop"), (3, "det"), (ROOT, "root"), (5, "case"), (3, "nmod"), (5, "punct"), (5, "conj"),
        (9, "cc"), (5, "conj"),
    ]  # fmt: skip


@pytest.fixture
def nlp(tiny_weights):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("hoplens", config={"weights": str(tiny_weights)})
    return pipeline


def test_the_component_gives_each_sentence_what_the_model_gives(nlp, tiny_model):
    doc, empty = nlp.pipe(["\n Who wrote  it? The river rises in Marn.", ""])
    assert [sentence.text.strip() for sentence in doc.sents] == ["Who wrote  it?", "The river rises in Marn."]
    assert not len(empty)
    expected = tiny_model.analyze([Sentence(sentence.text.strip()) for sentence in doc.sents])
    for span, sentence in zip(doc.sents, expected, strict=True):
        words = [word for word in span if not word.is_space]
        assert [word.pos_ for word in words] == [token.pos for token in sentence.tokens]
        assert [ROOT if w.head == w else words.index(w.head) for w in words] == [t.head for t in sentence.tokens]
    assert [span.text for span in doc.ents] == [s.text_of(span.range) for s in expected for span in s.entities]
    assert len(doc.spans["constituents"]) == sum(len(sentence.constituents) for sentence in expected)
    (again, *_) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert again[1]._.pos_confidence == expected[0].tokens[0].pos_confidence


def test_a_saved_pipeline_loads_and_keeps_entities_that_were_set_before(nlp, tmp_path):
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "RIVER", "pattern": "Old Tarn"}])
    nlp.to_disk(tmp_path)
    assert ("Old Tarn", "RIVER") in [(span.text, span.label_) for span in spacy.load(tmp_path)("See Old Tarn").ents]
