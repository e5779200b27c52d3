"""The server's safe defaults."""

import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hoplens.app.project import Project

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2l4dGVlbiBieXRlcyEhIQ==",
}
# It appears in the message that says why there is no model.
LANGUAGE = "$5 or $6, *a* <b>x</b> :red[y] :smile: a -> b -- c www.example.com me@example.com http://example.com"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("project")) as project:
        (project.folder / "hoplens.toml").write_text(f'language = "{LANGUAGE}"')
        yield project


@pytest.fixture(scope="module")
def server(start_server, project):
    return start_server(project.folder)


def status(server, method, path, headers, body=None):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, body, headers)
    with connection.getresponse() as response:
        return response.status


@pytest.mark.parametrize(
    ("headers", "is_own"),
    [
        ({}, True),
        ({"Origin": "http://127.0.0.1:{port}"}, True),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, True),
        ({"Host": "elsewhere.invalid:{port}"}, False),
        ({"Origin": "http://elsewhere.invalid"}, False),
        ({"Origin": "http://127.0.0.1"}, False),
        ({"Origin": "null"}, False),
    ],
)
def test_only_the_apps_own_host_and_origin_are_answered(server, project, headers, is_own):
    headers = {name: value.format(port=server.port) for name, value in headers.items()}
    statuses = (
        status(server, "GET", "/", headers),
        status(server, "POST", f"/api/{project.labels.identity()}/overview", headers, "{}"),
        status(server, "GET", "/_stcore/stream", headers | WEBSOCKET),
    )
    assert statuses == ((200, 200, 101) if is_own else (403, 403, 403))


def test_bad_calls_and_calls_meant_for_another_project_are_refused(server, project):
    assert status(server, "POST", f"/api/{project.labels.identity()}/items", {}, '{"ids": "all"}') == 400
    assert status(server, "POST", "/api/another/overview", {}, "{}") in (404, 405)


def test_a_taken_port_gets_one_clear_message(server, project):
    command = [Path(sys.executable).with_name("hoplens"), "-p", project.folder, "serve", "--port", str(server.port)]
    result = subprocess.run([*command, "--no-browser"], capture_output=True, text=True)
    assert result.returncode == 1
    assert f"Port {server.port} is taken" in result.stderr
    assert "Traceback" not in result.stderr


def test_an_error_is_shown_as_plain_text_without_a_traceback(server, page):
    page.goto(server.url)
    page.get_by_role("textbox").first.fill("Why?")
    page.keyboard.press("Enter")
    message = page.get_by_role("alert").filter(has_text="Suggestions and answers are off")
    expect(message).to_be_visible()
    assert LANGUAGE in message.inner_text().replace("\u2060", "")
    expect(message.locator("a")).to_have_count(0)
    expect(page.get_by_text("Traceback")).to_have_count(0)
