from uuid import uuid4

import msgspec
import pytest

from hoplens.annotations import Span, sentence_from_words
from hoplens.annotations.edits import Edit, Patch, Splice
from hoplens.app.editing.items import items_after
from hoplens.app.editing.saving import current_version, save
from hoplens.app.project import Project
from hoplens.app.team.accounts import add_account
from hoplens.db.sentence_search import SentenceFilter


class Member:
    def __init__(self, project, name, role="annotator"):
        add_account(project, name, role, None)
        self.project = project.as_visitor(name, role)

    def take(self, count, after=None):
        return [item.id for item in items_after(self.project, SentenceFilter(statuses=("new", "edited")), after, count)]

    def label(self, sentence_id, label, status="accepted", base=None):
        """Marks the first word."""
        version = current_version(self.project, sentence_id)
        old = version.work.sentence
        patch = Patch(
            entities=Splice(0, len(old.entities), (Span(0, 1, label),)),
            confirmed=Splice(0, len(old.confirmed), ("entities",)),
        )
        edit = Edit(uuid4().hex, base or version.id, "Label", status, patch=patch)
        return save(self.project, [msgspec.Raw(msgspec.json.encode(edit))])[0].outcome


@pytest.fixture
def project(tmp_path, database_setting):
    """German has no model, so nothing is suggested."""
    with Project.create(tmp_path / "project", language="de", database=database_setting) as project:
        project.labels.add([sentence_from_words(["Avel", "hat", str(n), "Tore"]) for n in range(6)], "file")
        project.settings.change(overlap=2)
        yield project


@pytest.fixture
def admin(project):
    return Member(project, "chief", "admin")


@pytest.fixture
def members(project, admin):
    return [Member(project, name) for name in ("ada", "bo", "cy")]
