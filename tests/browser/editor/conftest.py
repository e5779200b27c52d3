"""A project and a server for each module, and an annotator at the keyboard."""

from pathlib import Path
from urllib.parse import urlencode

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from hoplens.annotations import sentence_from_words
from hoplens.app.project import Project
from hoplens.db.sentence_search import SentenceFilter, SentenceSearch

FAKE_MODEL = Path(__file__).parents[1] / "serve_with_fake_model.py"


class Annotator:
    """Works in one browser tab, on the sentences of one source, so that tests can share a project."""

    def __init__(self, page, server, project, source):
        self.page, self.server, self.project, self.source = page, server, project, source

    def add(self, text, **labels):
        """A sentence whose tokens are the words of `text`."""
        self.add_record(replace(sentence_from_words(text.split(" ")), **labels))

    def add_record(self, sentence):
        self.project.labels.add([replace(sentence, id=self.source)], self.source)

    def visit(self, path="annotate", **parameters):
        self.page.goto(f"{self.server.url}/{path}?{urlencode({'source': self.source} | parameters)}")
        self.wait_for_editor() if path == "annotate" else self.page.locator(".sentence, tbody tr").first.wait_for()

    def wait_for_editor(self):
        self.page.locator(".word").first.wait_for()
        self.page.locator(".suggesting").wait_for(state="detached")

    def in_new_tab(self):
        return Annotator(self.page.context.new_page(), self.server, self.project, self.source)

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(f"Shift+{key}" if len(key) == 1 and key.isupper() else key)

    def choose(self, typed, option=None):
        """Types in the open picker, and takes its first option once that holds `option`."""
        self.page.locator(".picker").wait_for()
        self.page.keyboard.type(typed)
        expect(self.page.get_by_role("listbox").get_by_role("option").first).to_contain_text(option or typed)
        self.press("Enter")

    def word(self, text):
        return self.page.locator(".word").get_by_text(text, exact=True).first

    def labels(self, layer):
        return self.page.locator(f".label.{layer}")

    def drag(self, *elements):
        for place, element in enumerate(elements):
            element.hover()
            if place == 0:
                self.page.mouse.down()
        self.page.mouse.up()

    def expect_words(self, text):
        expect(self.page.locator(".word")).to_have_text(text.split(" "))

    def expect_notice(self, text):
        expect(self.page.locator(".focus")).to_contain_text(text)

    def works(self):
        """What the database holds, once the editor says that all is saved."""
        expect(self.page.locator(".save-mark")).to_have_attribute("data-state", "saved")
        ids = SentenceSearch(self.project.database, self.project.annotator).ids(SentenceFilter(source=self.source))
        current = self.project.labels.current(ids, self.project.annotator)
        return [current[sentence_id].work for sentence_id in ids]

    def stored(self):
        return self.works()[0].sentence


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("project")) as project:
        yield project


@pytest.fixture(scope="module")
def server(start_server, project):
    return start_server(project.folder, FAKE_MODEL)


@pytest.fixture
def me(page, server, project, request):
    return Annotator(page, server, project, request.node.name)
