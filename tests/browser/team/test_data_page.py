from http.client import HTTPConnection
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

MARKUP = "*a* <b>x</b> :red[y] <img src=x onerror=alert(1)> $5 or $6"


@pytest.fixture(scope="module", autouse=True)
def served(team):
    team.serve()


def upload(page, name, text):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_a_file_is_previewed_imported_exported_and_removed(team, page):
    team.sign_in(page, "chief", "data")
    upload(page, "*towns*.tsv", f"Avel\triver\t{MARKUP}\nOrm\tsea\tNorth\nbroken\n")
    expect(page.get_by_role("cell", name="onerror")).to_have_text(MARKUP.replace(":red", ":\u2060red"))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Nothing was imported")).to_contain_text("*towns*.tsv, line 3")
    page.get_by_text("Skip invalid records").click()
    expect(page.get_by_text("Nothing was imported")).to_be_hidden()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("2 facts added, 1 invalid and skipped")).to_be_visible()

    page.get_by_label("Split into").fill("2,1")
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download sentences.zip").click()
    assert sorted(ZipFile(download.value.path()).namelist()) == ["sentences-dev.jsonl", "sentences-train.jsonl"]

    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Remove what it gave").click()
    expect(page.get_by_text("Removed 2 facts.")).to_be_visible()
    assert list(team.project.sources()) == ["file"]


@pytest.mark.parametrize("name", [None, "ada"])
def test_only_an_admin_may_upload(team, name):
    cookie = name and f"hoplens-{team.project.labels.identity()[:12]}={team.project.accounts.open_session(name)}"
    connection = HTTPConnection("127.0.0.1", team.server.port)
    connection.request("PUT", "/_stcore/upload_file/session/file", "text", {"Cookie": cookie or ""})
    with connection.getresponse() as response:
        assert (response.status, response.read()) == (403, b"That takes the role admin.")
