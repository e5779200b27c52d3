import pytest

from hoplens.annotations import Fact, Hop, HoplensError, name_key
from hoplens.app.demo import open_demo, passages


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOPLENS_DEMO", str(tmp_path_factory.mktemp("demo")))
        with open_demo() as demo:
            yield demo


def values(demo, entity, relation):
    return [fact.tail for fact in demo.knowledge.follow([entity], Hop(relation), 99)]


def test_the_papers_example_has_one_path(demo):
    (fact,) = demo.knowledge.follow(["Central Western Time Zone"], Hop("time zone", inverse=True), 9)
    assert values(demo, fact.head, "currency") == ["Australian Dollar"]


@pytest.mark.parametrize(
    ("country", "relation", "expected"),
    [
        ("Kazakhstan", "capital", ["Astana"]),
        ("Croatia", "currency", ["Euro"]),
        ("Serbia", "language", ["Serbian"]),
        ("Nepal", "time zone", ["UTC+05:45"]),
        ("Ireland", "time zone", ["UTC+00:00"]),
        ("Barbados", "calling code", ["+1 246"]),
        ("Kuwait", "shares border with", ["Iraq", "Saudi Arabia"]),
        ("Sri Lanka", "shares border with", []),
        ("Peru", "continent", ["South America"]),
    ],
)
def test_values_are_readable_and_current(demo, country, relation, expected):
    assert values(demo, country, relation) == expected


def test_aliases_name_known_entities_and_are_no_everyday_words(demo):
    titles = {passage.title for passage in passages()}
    aliased = {fact.head for fact in demo.knowledge.facts() if fact.relation == "alias"}
    assert [name for name in aliased - titles if not demo.knowledge.hops_from([name])] == []
    assert demo.knowledge.entities_named(["burma", "in", "is", "can", "all"]) == {"burma": ["Myanmar"]}


def test_passages_lead_to_facts_or_to_other_passages(demo):
    assert len(passages()) == demo.knowledge.counts().documents >= 60
    for passage in passages():
        words = name_key(passage.text).split()
        phrases = {" ".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3)}
        named = {name for names in demo.knowledge.entities_named(phrases).values() for name in names}
        assert named - {passage.title}, passage.title


def test_the_demo_keeps_what_was_added_to_it(demo):
    demo.knowledge.add_facts([Fact("Atlantis", "capital", "Poseidonia")])
    with open_demo() as again:
        assert values(again, "Atlantis", "capital") == ["Poseidonia"]


def test_a_demo_that_fails_half_way_leaves_nothing(tmp_path, monkeypatch):
    def disk_full():
        raise OSError(28, "No space left on device")

    monkeypatch.setenv("HOPLENS_DEMO", str(tmp_path / "demo"))
    monkeypatch.setattr("hoplens.app.demo.passages", disk_full)
    with pytest.raises(HoplensError, match="No space left"):
        open_demo()
    assert list(tmp_path.iterdir()) == []


def test_a_folder_with_other_files_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    monkeypatch.setenv("HOPLENS_DEMO", str(tmp_path))
    with pytest.raises(HoplensError, match="HOPLENS_DEMO"):
        open_demo()
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
