"""The demo behind a server, and the Ask page's parts by name."""

import pytest
from playwright.sync_api import expect

from hoplens.app.demo import open_demo

CENTRE_OF = """(element, [label, kind]) => {
    const { nodes, edges } = element.network.body;
    const node = Object.values(nodes).find(({ options }) => !options.hidden && options.label?.endsWith(label));
    const edge = Object.values(edges).find(({ from }) => from === node);
    const [from, to] = kind === "edge" ? [edge.from, edge.to] : [node, node];
    return element.network.canvasToDOM({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
}"""


class Debugger:
    def __init__(self, page):
        self.page, self.graph = page, page.get_by_role("img", name="Subgraph").last
        self.status = page.locator(".player .status")

    def ask(self, question):
        self.page.get_by_role("textbox", name="Question").fill(question)
        self.press("Ask")
        self.settle()

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).first.click()

    def settle(self):
        expect(self.page.locator(".hoplens[aria-busy]")).to_have_count(0)

    def region(self, name):
        """Of the later run, where there are two."""
        return self.page.locator(".trace").get_by_role("region", name=name, exact=True).last

    def expect_answers(self, *texts):
        """Of each run in turn."""
        expect(self.page.locator(".answers li")).to_have_text(list(texts))

    def click_in_graph(self, label, kind="node"):
        self.page.wait_for_function("element => element.network", arg=self.graph.element_handle())
        self.graph.click(position=self.graph.evaluate(CENTRE_OF, [label, kind]))


@pytest.fixture(scope="module")
def demo(tmp_path_factory, shipped_model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOPLENS_DEMO", str(tmp_path_factory.mktemp("demo")))
        with open_demo() as project:
            yield project


@pytest.fixture(scope="module")
def server(start_server, demo):
    return start_server(demo.folder)


@pytest.fixture
def debugger(page):
    """Runs open at their end, and do not play."""
    page.emulate_media(reduced_motion="reduce")
    return Debugger(page)
