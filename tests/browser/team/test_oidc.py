"""Streamlit's own login, against a provider that the test runs."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey
from playwright.sync_api import expect

from hoplens.app.team.accounts import add_account

KEY = RSAKey.generate_key(2048, {"kid": "one"})


class Provider(BaseHTTPRequestHandler):
    """It vouches for `claims` without asking."""

    claims = {}

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != "/authorize":
            endpoints = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            metadata = {"issuer": self.issuer} | {name: self.issuer + path for name, path in endpoints.items()}
            return self.reply({"keys": [KEY.as_dict(private=False)]} if url.path == "/keys" else metadata)
        asked = dict(parse_qsl(url.query))
        self.send_response(302)
        self.send_header(
            "Location", f"{asked['redirect_uri']}?{urlencode({'state': asked['state'], 'code': asked['nonce']})}"
        )
        return self.end_headers()

    def do_POST(self):
        nonce = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["code"]
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": "hoplens", "sub": "17", "iat": now, "exp": now + 600, "nonce": nonce}
        token = jwt.encode({"alg": "RS256", "kid": "one"}, claims | self.claims, KEY)
        self.reply({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    @property
    def issuer(self):
        return f"http://127.0.0.1:{self.server.server_port}"

    def reply(self, content):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture(scope="module", autouse=True)
def served(team):
    add_account(team.project, "di@example.org", "annotator", None)
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as provider:
        Thread(target=provider.serve_forever, daemon=True).start()
        team.serve()
        team.server.kill()  # its port is known now
        (team.project.folder / "secrets.toml").write_text(f"""[auth]
redirect_uri = "{team.server.url}/oauth2callback"
cookie_secret = "{"not a secret " * 4}"
client_id = "hoplens"
client_secret = "neither is this"
server_metadata_url = "http://127.0.0.1:{provider.server_port}/.well-known/openid-configuration"
""")
        team.server.start()
        yield
        provider.shutdown()


def come_as(team, page, **claims):
    Provider.claims = claims
    page.goto(team.server.url)
    page.get_by_role("button", name="Sign in with your organisation").click()


def test_a_verified_email_signs_in_and_out(team, page):
    come_as(team, page, email="Di@example.org", email_verified=True)
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_text("with the role annotator")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()


@pytest.mark.parametrize("claims", [{"email": "di@example.org"}, {"email": "chief", "email_verified": True}])
def test_an_unverified_email_or_a_local_accounts_name_does_not(team, page, claims):
    come_as(team, page, **claims)
    expect(page.get_by_text("has no OIDC account")).to_be_visible()
