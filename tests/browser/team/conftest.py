from pathlib import Path

import pytest
from playwright.sync_api import expect

from hoplens.annotations import Sentence
from hoplens.app.project import Project
from hoplens.app.team.accounts import add_account

LAUNCHER = Path(__file__).parents[1] / "serve_with_fake_model.py"
PEOPLE = {"chief": "admin", "ada": "annotator", "bo": "annotator", "guest": "viewer"}


class Team:
    def __init__(self, project, start_server):
        self.project, self._start_server = project, start_server

    def serve(self, *options):
        self.server = self._start_server(self.project.folder, LAUNCHER, options)

    @staticmethod
    def password(name):
        return f"{name}'s long password"

    def sign_in(self, page, name, path=""):
        page.goto(f"{self.server.url}/{path}")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(self.password(name))
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Account")).to_be_visible()


@pytest.fixture(scope="module")
def team(tmp_path_factory, start_server):
    with Project.create(tmp_path_factory.mktemp("team")) as project:
        texts = ["Atlantis sank <b>twice</b>.", "Nobody found Atlantis.", "Ships avoid Atlantis."]
        project.labels.add(map(Sentence, texts), "file")
        project.settings.change(overlap=2)
        for name, role in PEOPLE.items():
            add_account(project, name, role, Team.password(name))
        yield Team(project, start_server)
