"""Sign-in and roles, over HTTP. The server listens on loopback, behind a name that the tests only claim."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from hoplens.annotations.team import ROLES
from hoplens.app.components.mount import api_url
from hoplens.app.project import Project
from hoplens.app.server.address import Address
from hoplens.app.server.api import CALLS
from hoplens.app.server.guard import SameOriginOnly
from hoplens.app.team import accounts

SITE = "https://hoplens.invalid"
NAMES = {"viewer": "guest", "annotator": "ada", "admin": "chief"}


@pytest.fixture(scope="module", autouse=True)
def served(team):
    team.serve("--url", SITE)


def post(team, path, body, cookie=""):
    connection = HTTPConnection("127.0.0.1", team.server.port)
    connection.request("POST", path, json.dumps(body), {"Host": "hoplens.invalid", "Origin": SITE, "Cookie": cookie})
    with connection.getresponse() as response:
        return response.status, response.headers.get("Set-Cookie", "")


def session(team, name, password=None):
    return post(team, "/session", {"name": name, "password": password or team.password(name)})


def cookie_of(team, name):
    return session(team, name)[1].partition(";")[0]


def url_of(team, name, role="annotator"):
    return api_url(team.project.as_visitor(name, role))


@pytest.mark.parametrize("role", [None, *ROLES])
def test_every_route_checks_the_role(team, role):
    """The body is no object, so a call that is let through ends in 400 and does nothing."""
    cookie, url = (
        (cookie_of(team, NAMES[role]), url_of(team, NAMES[role], role)) if role else ("", api_url(team.project))
    )
    statuses = {
        least: {post(team, url + call.__name__, [], cookie)[0] for call in calls} for least, calls in CALLS.items()
    }
    allowed = ROLES[: ROLES.index(role) + 1] if role else ()
    assert statuses == {least: {400 if least in allowed else 403 if role else 401} for least in ROLES}


def test_edits_meant_for_one_annotator_cannot_be_sent_as_another(team):
    ada, chief, gold = cookie_of(team, "ada"), cookie_of(team, "chief"), api_url(team.project.as_annotator("gold"))
    tries = [(url_of(team, "ada"), ada), (url_of(team, "bo"), ada), (gold, ada), (gold, chief)]
    assert [post(team, url + "save", {"edits": []}, cookie)[0] for url, cookie in tries] == [200, 404, 404, 200]


def test_a_change_of_role_holds_at_once(team):
    cookie, url = cookie_of(team, "bo"), url_of(team, "bo") + "save"
    accounts.set_role(team.project, "bo", "viewer")
    assert post(team, url, {"edits": []}, cookie)[0] == 403
    accounts.remove_account(team.project, "bo")
    assert post(team, url, {"edits": []}, cookie)[0] == 401


def test_the_cookie_is_kept_from_scripts_other_sites_and_plain_http(team):
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(session(team, " ADA", team.password("ada"))[1].split("; "))


def test_wrong_tries_are_limited_and_then_even_the_right_one_waits(team):
    accounts.add_account(team.project, "cy", "viewer", team.password("cy"))
    assert [session(team, "cy", "a wrong guess")[0] for _ in range(6)] == [401] * 5 + [429]
    assert (session(team, "cy")[0], session(team, "ada")[0], session(team, "nobody")[0]) == (429, 200, 401)
    assert post(team, "/session", {"name": "chief", "ticket": "made up"})[0] == 401


@pytest.mark.parametrize(
    ("address", "headers", "is_own"),
    [
        (Address(url=f"{SITE}:443/"), {"host": "hoplens.invalid", "origin": SITE}, True),
        (Address(url=SITE), {"host": "hoplens.invalid", "origin": "http://hoplens.invalid"}, False),
        (Address(url=SITE), {"host": "other.invalid"}, False),
        (Address("0.0.0.0"), {"host": "192.0.2.7:8750", "origin": "http://192.0.2.7:8750"}, True),
        (Address("0.0.0.0"), {"host": "192.0.2.7:8750", "origin": "http://192.0.2.8:8750"}, False),
        (Address("0.0.0.0"), {"host": "other.invalid:8750"}, False),
        (Address(), {"host": "192.0.2.7:8750"}, False),
    ],
)
def test_which_hosts_and_origins_are_the_apps_own(address, headers, is_own):
    assert SameOriginOnly(None, address)._is_own(headers) == is_own


def test_without_an_account_other_computers_are_served_only_read_only(tmp_path, start_server):
    with Project.create(tmp_path, language="de") as project:
        url = api_url(project)
    command = [Path(sys.executable).with_name("hoplens"), "-p", tmp_path, "serve", "--no-browser", "--url", SITE]
    assert "needs sign-in" in subprocess.run(command, capture_output=True, text=True, timeout=120).stderr

    class Visited:
        server = start_server(tmp_path, options=("--url", SITE, "--read-only"))

    assert [post(Visited, url + name, {})[0] for name in ("home", "undo", "start_check")] == [200, 403, 403]
