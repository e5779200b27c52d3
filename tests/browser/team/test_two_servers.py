import json
from http.client import HTTPConnection
from pathlib import Path

from hoplens.annotations import Sentence
from hoplens.app import Project
from hoplens.app.components.mount import api_url
from hoplens.app.team.accounts import add_account

LAUNCHER = Path(__file__).parents[1] / "serve_with_fake_model.py"
PASSWORD = "a long enough phrase"


def post(server, path, cookie="", **body):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", path, json.dumps(body), {"Cookie": cookie})
    with connection.getresponse() as response:
        return json.load(response), response.headers.get("Set-Cookie", "").partition(";")[0]


def test_two_servers_on_one_postgres_share_sessions_leases_and_edits(tmp_path, new_postgres_url, start_server):
    with Project.create(tmp_path, database=new_postgres_url()) as project:
        project.labels.add([Sentence(f"Ship {number} sank.") for number in range(4)], "file")
        for name in ("ada", "bo"):
            add_account(project, name, "admin", PASSWORD)
        first, second = start_server(tmp_path, LAUNCHER), start_server(tmp_path, LAUNCHER)
        cookies = {name: post(first, "/session", name=name, password=PASSWORD)[1] for name in ("ada", "bo")}

        def call(server, name, what, **body):
            return post(server, api_url(project.as_visitor(name, "admin")) + what, cookies[name], **body)[0]

        wanted = {"wanted": {"statuses": ["new"]}, "after": None, "limit": 2}
        hers, his = call(first, "ada", "items_after", **wanted), call(second, "bo", "items_after", **wanted)
        assert [item["id"] for item in hers + his] == [1, 2, 3, 4]
        edit = {"id": "e", "base": hers[0]["version"], "description": "Skip", "status": "skipped"}
        for server in (second, first):  # as when a balancer sends it again
            call(server, "ada", "save", edits=[edit])
        assert len(call(first, "ada", "history")) == 1
