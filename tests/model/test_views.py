from hoplens.annotations import LABEL, Fact, Hop, Question, Sentence
from hoplens.annotations.identifiers import FREEBASE
from hoplens.annotations.tokens import tokenized
from hoplens.model import MemoryKnowledge
from hoplens.model.answering.given_topics import given_links
from hoplens.model.relation_names import name_words, reversed_hop
from hoplens.model.views.base import WithHalfTheFacts
from hoplens.model.views.flattened import Flattened
from hoplens.model.views.named import Named


def freebase(*rows):
    facts = [
        Fact(f"{FREEBASE}{h}>", LABEL, t) if r == LABEL else Fact(*(f"{FREEBASE}{part}>" for part in (h, r, t)))
        for h, r, t in rows
    ]
    return Named(Flattened(MemoryKnowledge(facts)))


def reached(knowledge, name):
    (entity,) = knowledge.entities_named([name.lower()])[name.lower()]
    return {
        " ".join(name_words(hop.relation)): [hop.ends(fact)[1] for fact in knowledge.follow([entity], hop, 9)]
        for hop in knowledge.hops_from([entity])
    }


def test_a_mediator_is_told_by_its_relations_and_passed_through():
    knowledge = freebase(
        ("m.1", LABEL, "Imre"), ("m.3", LABEL, "Dawn"), ("m.1", "film.actor.film", "m.2"),
        ("m.2", "film.performance.film", "m.3"), ("m.1", "people.person.parents", "m.4"),
        ("m.4", "people.person.nationality", "m.5"),
    )  # fmt: skip
    assert reached(knowledge, "Imre") == {"actor film": ["Dawn"], "person parents": ["m.4"]}
    assert list(reached(knowledge, "Dawn").values()) == [["Imre"]]
    assert reversed_hop(knowledge.hops_from(["Dawn"])[0]) in knowledge.hops_from(["Imre"])


def test_nobody_is_their_own_spouse():
    knowledge = freebase(
        ("m.1", LABEL, "Imre"), ("m.3", LABEL, "Sol"), ("m.1", "people.person.spouse_s", "m.2"),
        ("m.2", "people.marriage.spouse", "m.1"), ("m.2", "people.marriage.spouse", "m.3"),
    )  # fmt: skip
    assert {name for names in reached(knowledge, "Imre").values() for name in names} == {"Sol"}


def test_namesakes_stay_apart():
    knowledge = freebase(
        ("m.1", LABEL, "Avel"), ("m.2", LABEL, "Avel"), ("m.1", "a.town.mayor", "m.3"), ("m.2", "a.river.mouth", "m.4")
    )
    town, river = knowledge.entities_named(["avel"])["avel"]
    assert (knowledge.hops_from([town]), knowledge.hops_from([river])) == (
        [Hop("a.town.mayor")],
        [Hop("a.river.mouth")],
    )
    assert (river, knowledge.label_of(river)) == ("Avel (m.2)", "Avel")


def test_a_given_topic_is_placed_at_the_words_most_like_its_name():
    text, knowledge = "Who leads the Avelian council?", freebase(("m.1", "a.town.mayor", "m.3"))
    question = Question(text, topic_entities=(f"{FREEBASE}m.1>",), topic_names=("Avelia",))
    (link,) = given_links(question, tokenized(Sentence(text)), {}, knowledge)
    assert (link.entity, link.mention) == ("Avelia", (3, 4))
    assert knowledge.hops_from(["Avelia"]) == [Hop("a.town.mayor")]


def test_half_the_facts_are_hidden_from_both_ends():
    facts = [Fact("Marn", "town", f"Town {number}") for number in range(1000)]
    half = WithHalfTheFacts(MemoryKnowledge(facts))
    kept = half.follow(["Marn"], Hop("town"), 1000)
    assert 450 < len(kept) < 550
    assert [fact for fact in facts if half.hops_from([fact.tail])] == kept
