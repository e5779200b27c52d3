import gzip
import json
import random
from pathlib import Path

import pytest
from msgspec.structs import replace

from hoplens.annotations import Relation, Span, sentence_from_words
from hoplens.annotations.formats import read_facts
from hoplens.model.relation_names import name_words
from hoplens.model.training.data.entity_sets import names_in_titles, with_tidy_mentions
from hoplens.model.training.data.generated_questions import QuestionGenerator
from hoplens.model.training.data.inflection import inverted
from hoplens.model.training.data.labelled_sentences import LabelledSentence
from hoplens.model.training.data.marked_pairs import fewrel
from hoplens.model.training.data.name_swaps import swappable_names, with_names_swapped
from hoplens.model.training.data.noun_phrases import mistyped, noun_chain, without_articles
from hoplens.model.training.data.path_questions import drawn
from hoplens.model.training.data.schemas import written_schemas


def labelled(text, entities, relations=(), **known):
    sentence = replace(
        sentence_from_words(text.split()),
        entities=tuple(Span(*entity) for entity in entities),
        relations=tuple(Relation(*relation) for relation in relations),
    )
    return LabelledSentence(sentence, **known)


def swaps(example, names):
    return [with_names_swapped(example, names, random.Random(seed)) for seed in range(30)]


def test_labels_move_with_the_names_and_a_country_stays():
    example = labelled(
        "Sol left Marn , said Sol Today",
        [(0, 1, "PER"), (2, 3, "LOC"), (5, 6, "PER")],
        [((5, 6), (2, 3), "country of citizenship")],
        unsure={6: ("MISC",)},
    )
    other = labelled("Ana de Vey saw Avel", [(0, 3, "PER"), (4, 5, "LOC")])
    swapped = swaps(example, swappable_names([example, other], (), ()))
    assert {one.sentence.text for one in swapped} == {
        example.sentence.text,
        "Ana de Vey left Marn , said Ana de Vey Today",
    }
    for one in swapped:
        sentence, (relation,) = one.sentence, one.sentence.relations
        assert " ".join(sentence.words) == sentence.text
        assert (relation.head, relation.tail) == (sentence.entities[2].range, sentence.entities[1].range)
        assert [sentence.words[index] for index in one.unsure] == ["Today"]


def test_names_that_tell_of_a_relation_keep_what_tells():
    kin = labelled("Imre Sol and Ana Sol", [(0, 2, "PER"), (3, 5, "PER")])
    school = labelled("at Avel College", [(1, 3, "ORG")])
    others = labelled("Vey , Marn College , Tarn Records", [(0, 1, "PER"), (2, 4, "ORG"), (5, 7, "ORG")])
    names = swappable_names([kin, school, others], (), ())
    assert all(one == kin for one in swaps(kin, names))
    assert {one.sentence.text for one in swaps(school, names)} == {"at Avel College", "at Marn College"}


def test_a_sentence_with_a_tree_keeps_its_names():
    example = labelled("Sol left", [(0, 1, "PER")])
    example = example._replace(sentence=replace(example.sentence, confirmed=("dependencies",)))
    assert all(one == example for one in swaps(example, {"PER": [("Ana", "Vey"), ("Sol",)]}))


def test_a_mention_loses_its_comma_and_its_clitic():
    example = with_tidy_mentions(labelled("Sol , Vey 's Sol 's Mill", [(0, 2, "?"), (2, 4, "?"), (4, 7, "?")]))
    assert [span.range for span in example.sentence.entities] == [(0, 1), (2, 3), (4, 7)]


def test_only_titles_that_are_names_are_taken():
    titles = ["Dawn of Marn (film)", "Tidal mill", "List of Mills", ""]
    assert list(names_in_titles(titles)) == [("Dawn", "of", "Marn")]


def test_a_marked_pair_gets_its_converse_and_a_banned_sentence_is_dropped(tmp_path):
    records = [
        {"tokens": ["Sol", " ", verb, "Ana", "."], "h": ["", "", [[0]]], "t": ["", "", [[3]]]} for verb in ("of", "by")
    ]
    path = tmp_path / "pairs.json.gz"
    path.write_bytes(gzip.compress(json.dumps({"P25": records, "P177": records}).encode()))
    (example,) = fewrel(path, [["Sol", "by", "Ana."]])
    assert example.sentence.words == ["Sol", "of", "Ana", "."]
    assert example.sentence.relations == (Relation((0, 1), (2, 3), "mother"), Relation((2, 3), (0, 1), "child"))
    assert "spouse" in example.relation_labels
    assert "employer" not in example.relation_labels
    assert not example.sentence.confirmed


def test_a_chain_keeps_its_nouns_in_the_order_of_the_hops():
    chains = {noun_chain("Sol", ["boss", "dog"], random.Random(seed)) for seed in range(200)}
    assert {"Sol's boss's dog", "the dog of Sol's boss", "dog of boss of Sol"} <= chains
    assert not any("boss of dog" in chain or "dog's boss" in chain for chain in chains)


def test_haste_spares_the_topic():
    text = "the manager of Beyond the Harbour"
    assert without_articles(text, "Beyond the Harbour") == "manager of Beyond the Harbour"
    for seed in range(20):
        slipped = mistyped(text, "Beyond the Harbour", random.Random(seed))
        assert slipped != text
        assert slipped.endswith(" of Beyond the Harbour")


@pytest.mark.parametrize(
    ("verb", "asked"),
    [("died in", "did X die in"), ("studied at", "did X study at"), ("wrote", "did X write"), ("owns", "does X own")],
)
def test_a_question_has_the_infinitive(verb, asked):
    assert inverted(verb, "X") == asked


def test_generated_questions_often_repeat_a_relation():
    schemas = written_schemas()
    questions = drawn(QuestionGenerator(schemas, schemas, ["Imre Sol"], random.Random(0)).question, 500)
    assert all(question.sentence.text_of(question.topic) == "Imre Sol" for question in questions)
    assert sum(len(set(question.paths[0])) < len(question.paths[0]) for question in questions) > 10


def test_the_schemas_lack_the_relations_of_the_knowledge_base_that_validates_chains():
    facts = read_facts(Path(__file__).parents[2] / "benchmarks/unseen/court.tsv")
    written = {words for schema in written_schemas() for words in (*schema.names, *schema.nouns, *schema.head_nouns)}
    assert written.isdisjoint(" ".join(name_words(fact.relation)) for fact in facts)
