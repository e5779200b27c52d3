from hoplens.annotations import Fact
from hoplens.model import MemoryKnowledge
from hoplens.model.plain_expansion import by_page_rank, neighbourhood

LINKS = ("Avel Tarn", "Avel Wen", "Tarn Lone", "Tarn Both", "Wen Both", "Lone Far")
KNOWLEDGE = MemoryKnowledge(Fact(link.split()[0], "road to", link.split()[1]) for link in LINKS)


def test_breadth_first_goes_as_deep_as_asked_and_further_to_fill_the_budget():
    assert neighbourhood(["Avel"], KNOWLEDGE, 1, 0)[0] == ["Avel", "Tarn", "Wen"]
    assert neighbourhood(["Avel"], KNOWLEDGE, 1, 4)[0] == ["Avel", "Tarn", "Wen", "Lone", "Both"]


def test_page_rank_prefers_what_more_walks_reach():
    ranked = by_page_rank(*neighbourhood(["Avel"], KNOWLEDGE, 3, 0), starts=1)
    assert (ranked[0], ranked[3:]) == ("Avel", ["Both", "Lone", "Far"])
