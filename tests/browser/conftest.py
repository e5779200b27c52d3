"""Servers in processes of their own, and Chromium pages that can reach nothing else."""

import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_SECONDS = 60
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Server:
    """`hoplens serve` on a project folder. `launcher` is a script to run in place of the command line's own."""

    def __init__(self, folder: Path, launcher: Path | None = None, options=()):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        program = [sys.executable, launcher] if launcher else [Path(sys.executable).with_name("hoplens")]
        self._command = [*program, "-p", folder, "serve", "--port", str(self.port), "--no-browser", *options]
        self.start()

    def start(self):
        self._process = subprocess.Popen(self._command)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self.kill()
        pytest.fail("The server did not start.")

    def kill(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture(scope="module")
def start_server():
    """`start_server(project.folder)` gives a `Server`, which lives until the module's tests end."""
    servers = []

    def start(folder, launcher=None, options=()):
        servers.append(Server(folder, launcher, options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def context(browser):
    """A browser profile. The test fails if a page tries an outside request, opens an alert, or throws an error."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    faults = []

    def note_outside(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            faults.append(f"outside request: {request.url}")

    def note_dialog(dialog):
        if dialog.type != "beforeunload":
            faults.append(f"dialog: {dialog.message}")
        dialog.accept()

    context.on("request", note_outside)
    context.on("dialog", note_dialog)
    context.on("weberror", lambda event: faults.append(f"script error: {event.error.stack}"))
    yield context
    context.close()
    assert not faults


@pytest.fixture
def page(context):
    return context.new_page()
