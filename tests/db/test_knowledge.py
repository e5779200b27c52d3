import pytest
from sqlalchemy import event

from hoplens.annotations import Fact, Hop, HoplensError, Question
from hoplens.annotations.formats.document_json import document_from_sentences
from hoplens.db import text_search
from hoplens.db.database import Database
from hoplens.db.knowledge import KnowledgeStore
from hoplens.db.questions import QuestionStore
from hoplens.model import MemoryKnowledge

FACTS = [
    Fact("Portugal", "currency", "Euro"),
    Fact("Spain", "currency", "Euro"),
    Fact("Spain", "borders", "Portugal"),
    Fact("Spain", "alias", "España"),
    Fact('"007" \\ 北京', "number", "007"),
]
DOCUMENTS = [
    document_from_sentences("Tagus", ["The Tagus flows to Lisbon.", "", "It rises in Spain."]),
    document_from_sentences("Lisbon", ["It is a capital.", "Lisbon has a university."]),
    document_from_sentences("Lisbon", ["A town in Maine has this name, in the same universe."]),
]


@pytest.fixture
def database(database_url):
    database = Database.open(database_url)
    yield database
    database.close()


@pytest.fixture
def store(database):
    store = KnowledgeStore(database)
    store.add_facts(FACTS)
    store.add_documents(DOCUMENTS)
    return store


def places(sentences):
    return [(sentence.document, sentence.position) for sentence in sentences]


def test_names_aliases_and_titles_are_found_by_key(store):
    found = store.entities_named(["espana", "euro", "tagus", "007 北京", "atlantis"])
    assert found == {"espana": ["Spain"], "euro": ["Euro"], "tagus": ["Tagus"], "007 北京": ['"007" \\ 北京']}


def test_hops_go_both_ways_and_never_along_an_alias(store):
    assert store.hops_from({"Spain", "Portugal"}) == [Hop("borders"), Hop("borders", True), Hop("currency")]
    assert store.hops_from(["España"]) == store.hops_from([]) == store.follow(["Spain"], Hop("alias"), 9) == []


def test_follow_keeps_to_its_direction_order_and_limit(store):
    assert store.follow(["Spain", "Portugal", "Spain"], Hop("currency"), 9) == FACTS[:2]
    assert store.follow(["Euro"], Hop("currency", inverse=True), 1) == FACTS[:1]
    assert store.follow(["Euro"], Hop("currency"), 9) == []
    assert store.follow([FACTS[4].head], Hop("number"), 9) == FACTS[4:]


@pytest.mark.parametrize("database_setting", [None])  # only SQLite counts its steps
def test_a_hub_costs_no_more_than_a_leaf(store, database):
    members = [f"member {number}" for number in range(40_000)]
    store.add_facts(Fact(member, "in", "Hub") for member in members)
    assert len(store.follow(members, Hop("in"), 50_000)) == 40_000  # more than SQLite takes as parameters

    work = []
    event.listen(
        database.engine, "checkout", lambda driver, *_: driver.set_progress_handler(lambda: work.append(1), 10)
    )
    assert store.hops_from(["Hub"]) == [Hop("in", inverse=True)]
    assert len(store.follow(["Hub"], Hop("in", inverse=True), 5)) == 5
    assert 0 < len(work) < 100


def test_sentences_about_an_entity_start_with_its_own_documents(store):
    assert places(store.sentences_about("Lisbon", 9)) == [(2, 0), (2, 1), (3, 0), (1, 0)]
    assert places(store.sentences_about("Lisbon", 2)) == [(2, 0), (2, 1)]
    assert places(store.sentences_about("Spain", 9)) == [(1, 2)]
    assert places(store.sentences_about("University", 9)) == [(2, 1)]


def test_search_ranks_by_title_and_text(store):
    assert places(store.search("Where does the Tagus rise?", 9))[0] == (1, 2)
    assert places(store.search("SPÄIN", 9)) == [(1, 2)]


@pytest.mark.parametrize("syntax", ['"', "NOT", "title:", "NEAR(", "* ^ -", "'); --", "\0", "🚀"])
def test_what_users_type_is_never_query_syntax(store, syntax):
    assert places(store.search(f"{syntax} Maine", 9)) == [(3, 0)]
    assert store.search(syntax, 9) == store.sentences_about(syntax, 9) == []


def test_common_words_rank_what_rare_words_find(store, monkeypatch):
    monkeypatch.setattr(text_search, "RARE", 2)
    monkeypatch.setattr(text_search, "COMMON", 10)
    texts = ["the yak sleeps", "the yak eats", *["the cat eats"] * 4, *["the end"] * 20]
    store.add_documents([document_from_sentences("Zoo", texts)])
    assert [sentence.text for sentence in store.search("the yak eats", 9)] == ["the yak eats", "the yak sleeps"]
    assert {sentence.text for sentence in store.search("the cat", 9)} == {"the cat eats"}
    assert len(store.search("the", 3)) == 3


def test_adding_again_changes_nothing(store):
    revision = store.revision()
    assert (store.add_facts(FACTS), store.add_documents(DOCUMENTS)) == (0, [])
    assert (store.counts(), store.revision()) == ((5, 3, 5), revision)
    assert (set(store.facts()), list(store.documents())) == (set(FACTS), DOCUMENTS)
    assert store.add_facts([FACTS[0], Fact("a", "b", "c"), Fact("a", "b", "c")]) == 1
    assert store.revision() > revision


def test_a_failure_after_many_facts_adds_none(store, monkeypatch):
    def failing():
        yield from (Fact("new", "is", str(number)) for number in range(5))
        raise HoplensError("bad line")

    monkeypatch.setattr("hoplens.db.knowledge.MANY", 2)
    with pytest.raises(HoplensError):
        store.add_facts(failing())
    assert (store.counts().facts, store.entities_named(["new"]), store.hops_from(["new"])) == (5, {}, [])


def test_questions_are_stored_once_and_in_order(database):
    store = QuestionStore(database)
    questions = [Question("b", "1", context=(DOCUMENTS[0],)), Question("a"), Question("b", "2")]
    assert store.add(questions[:2]) == questions[:2]
    assert store.add(questions) == questions[2:]
    assert (list(store.all()), store.count()) == (questions, 3)


def test_a_sentence_is_read_with_its_neighbours_and_its_documents_opening(store):
    long = document_from_sentences("Marn", [f"Line {number}." * (number != 7) for number in range(14)])
    store.add_documents([long])
    for knowledge in (store, MemoryKnowledge((), [*DOCUMENTS, long, DOCUMENTS[0]])):
        for number, positions in ((9, [0, 6, 8, 9, 10, 11, 12]), (1, [0, 1, 2, 3, 4]), (13, [0, 10, 11, 12, 13])):
            (hit,) = knowledge.search(str(number), 1)
            assert [sentence.position for sentence in knowledge.sentences_around(hit)] == positions


def test_facts_that_outnumber_the_rest_are_indexed_as_a_few_are(database_url, monkeypatch):
    monkeypatch.setattr("hoplens.db.fact_loading.MANY", 2)
    store = KnowledgeStore(Database.open(database_url))
    store.add_facts([Fact("Avel", "river", "Orm")])
    more = [
        Fact("Avel", "river", "Orm"),
        Fact("Bro", "river", "Orm"),
        Fact("Bro", "alias", "Bridge"),
        Fact("Bro", "x", "7"),
    ]
    assert store.add_facts(more + more) == 3
    assert store.follow(["Orm"], Hop("river", True), 9) == more[:2]
    assert store.entities_named(["bridge", "7", "avel"]) == {"7": ["7"], "avel": ["Avel"], "bridge": ["Bro"]}
    assert store.hops_from(["Bro", "Orm", "Bridge"]) == [Hop("river"), Hop("river", True), Hop("x")]
