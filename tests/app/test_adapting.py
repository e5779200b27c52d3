from functools import partial

import pytest

from hoplens.annotations import Fact, HoplensError
from hoplens.app import Project
from hoplens.model.training import adaptation

FACTS = [Fact("Avel", "harbourMaster", "Imre"), Fact("Imre", "works at", "Tarn Mill"), Fact("Avel", "alias", "Port")]


@pytest.fixture
def project(tmp_path, tiny_weights, monkeypatch):
    monkeypatch.delenv("HOPLENS_ENCODER", raising=False)
    monkeypatch.setattr(adaptation, "adapt", partial(adaptation.adapt, steps=4))
    with Project.create(tmp_path / "work", weights=tiny_weights) as project:
        yield project


def test_adapting_changes_only_heads_lasts_and_can_be_undone(project):
    project.knowledge.add_facts(FACTS)
    before = project.model.version.split("-")
    assert project.adapt() == 2
    with Project.open(project.folder) as reopened:
        after = reopened.model.version.split("-")
    assert (after[0] == before[0], after[1] == before[1]) == (True, False)
    assert project.model.version.split("-") == after
    assert (project.undo_adapt(), project.undo_adapt()) == (True, False)
    assert project.model.version.split("-") == before


def test_what_was_tuned_from_other_weights_is_not_used(project, capsys):
    (project.folder / "adapted-000-000.safetensors").write_text("of an earlier release")
    project.load_model()
    assert "Run that again" in capsys.readouterr().err


def test_a_project_without_facts_cannot_be_adapted(project):
    with pytest.raises(HoplensError, match="no facts"):
        project.adapt()
