from hoplens.annotations import Fact
from hoplens.model.answering.statements import kind_words, statements
from hoplens.model.training.data.derived_relations import derive_generic_relations

DESIGNED = "It/PRON/2/nsubj:pass was/AUX/2/aux designed/VERB/-1/root by/ADP/4/case Imre/PROPN/2/obl:agent"


def stated(sentence):
    entities = {span.range: sentence.text_of(span.range) for span in sentence.entities}
    return set(statements(sentence, "Avel Bridge", entities, {i: sentence.words[i] for i in kind_words(sentence)}))


def test_a_pronoun_stands_for_the_title(parsed):
    sentence = parsed(f"{DESIGNED} and/CCONJ/6/cc Sol/PROPN/4/conj", [(4, 5), (6, 7)], confirmed=())
    assert stated(sentence) == {Fact("Avel Bridge", "designed by", "Imre"), Fact("Avel Bridge", "designed by", "Sol")}


def test_another_subject_keeps_what_is_said_of_it(parsed):
    words = "Imre/PROPN/1/nsubj died/VERB/-1/root in/ADP/3/case Tarn/PROPN/1/obl"
    facts = stated(parsed(words, [(0, 1), (3, 4)], confirmed=()))
    assert {fact for fact in facts if fact.tail == "Tarn"} == {Fact("Imre", "died in", "Tarn")}


def test_what_a_thing_is_said_to_be_is_its_kind(parsed):
    words = "It/PRON/4/nsubj is/AUX/4/cop a/DET/4/det toll/NOUN/4/compound bridge/NOUN/-1/root"
    assert stated(parsed(words, confirmed=())) == {
        Fact("Avel Bridge", "kind", "toll"),
        Fact("Avel Bridge", "is a", "bridge"),
    }


def test_joined_verbs_share_their_agent(parsed):
    words = (
        "It/PRON/2/nsubj was/AUX/2/aux designed/VERB/-1/root and/CCONJ/4/cc built/VERB/2/conj by/ADP/6/case "
        "Imre/PROPN/4/obl and/CCONJ/8/cc paved/VERB/2/conj by/ADP/10/case Sol/PROPN/8/obl"
    )
    facts = stated(parsed(words, [(6, 7), (10, 11)], confirmed=()))
    assert {(f.relation, f.tail) for f in facts} == {("designed by", "Imre"), ("built by", "Imre"), ("paved by", "Sol")}


def test_confirmed_relations_are_all_that_a_sentence_states(parsed):
    assert stated(parsed(DESIGNED, [(4, 5)])) == set()


def test_a_circular_tree_ends(parsed):
    assert stated(parsed("Imre/PROPN/1/conj Sol/PROPN/0/conj", [(0, 1), (1, 2)], confirmed=())) == set()


def test_generic_relations_come_from_the_tree(parsed):
    sentence = parsed(
        "coins/NOUN/-1/root used/VERB/0/acl in/ADP/3/case towns/NOUN/1/obl "
        "that/PRON/5/nsubj have/VERB/3/acl:relcl ports/NOUN/5/obj"
    )
    found = {(sentence.text_of(r.head), r.label, sentence.text_of(r.tail)) for r in derive_generic_relations(sentence)}
    assert found == {("towns", "use", "coins"), ("towns", "have", "ports")}
