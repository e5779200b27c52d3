from itertools import count

import msgspec
import pytest
from msgspec.structs import replace

from hoplens.annotations import sentence_from_words
from hoplens.annotations.edits import Edit, Patch, Splice
from hoplens.app.editing.saving import current_version, save
from hoplens.app.project import Project


class Annotator:
    """Sends edits as the editor does."""

    numbers = count(1)

    def __init__(self, project):
        self.project = project

    def add(self, text, source="file", **labels):
        self.project.labels.add([replace(sentence_from_words(text.split()), **labels)], source)

    def edit(self, sentence_id, *, base=None, supervision=None, **labels):
        """Replaces whole layers."""
        version = current_version(self.project, sentence_id)
        old = version.work.sentence
        patch = Patch(**{field: Splice(0, len(getattr(old, field)), items) for field, items in labels.items()})
        number = next(self.numbers)
        return Edit(
            f"edit-{number}", base or version.id, f"Edit {number}", "edited", patch=patch, supervision=supervision
        )

    def send(self, *edits):
        return save(self.project, [msgspec.Raw(msgspec.json.encode(edit)) for edit in edits])

    def change(self, sentence_id, **labels):
        assert self.send(self.edit(sentence_id, **labels))[0].outcome == "saved"

    @property
    def sentences(self):
        return list(self.project.labels.sentences(self.project.annotator))

    @property
    def entities(self):
        return [sentence.entities for sentence in self.sentences]


@pytest.fixture
def project(tmp_path, database_setting):
    """German has no model, so nothing is suggested."""
    with Project.create(tmp_path / "project", language="de", database=database_setting) as project:
        yield project


@pytest.fixture
def me(project):
    return Annotator(project)


@pytest.fixture
def colleague(project):
    with Project.open(project.folder) as same:
        same.annotator = "colleague"
        yield Annotator(same)
