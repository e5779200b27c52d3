"""Starts the app, and runs it until interrupted."""

import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from importlib import import_module

import streamlit as st
import uvicorn
from starlette.middleware import Middleware
from streamlit.web.bootstrap import load_config_options

from ...annotations import HoplensError, Sentence
from ...annotations.tokens import tokenized
from ..components import static_routes
from ..knowledge.looking import find_knowledge
from ..project import Project
from .access import Access
from .address import Address
from .api import api_routes
from .guard import SameOriginOnly, UploadsByAdminsOnly
from .host_config import OwnHostConfig
from .navigation import show_error, show_page
from .streamlit_options import OPTIONS

DEFAULT_PORTS = range(8750, 8770)
PAGE_FIRST_SECONDS = 2  # loading the model would slow the first page down. Whatever needs it sooner loads it
SECRETS_FILE = "secrets.toml"
_LOOPBACK = Address()


def serve(project: Project, port: int | None = None, open_browser: bool = True, address: Address = _LOOPBACK) -> None:
    """Without `port`, takes the first free one from 8750 up."""
    needs_sign_in = address.is_public and not project.database.is_read_only
    if needs_sign_in and not project.accounts.all():
        raise HoplensError(
            "Serving other computers needs sign-in. Add an account first: hoplens team add NAME --role admin. "
            "Or let anybody look, and change nothing, with --read-only."
        )
    listener = _listen(address.host, port)
    port = listener.getsockname()[1]
    own = {"server.address": address.host, "server.port": port, "secrets.files": [str(project.folder / SECRETS_FILE)]}
    load_config_options(OPTIONS | own)
    access = Access(project, address.is_public, address.is_https)

    def main() -> None:
        show_page(access)

    routes = [*static_routes(), access.route(), *api_routes(access)]
    middleware = [
        Middleware(SameOriginOnly, address),
        Middleware(UploadsByAdminsOnly, access),
        Middleware(OwnHostConfig),
    ]
    app = st.App(main, routes=routes, middleware=middleware, on_script_error=show_error)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2, ssl_certfile=address.certificate)
    try:
        config.load()
    except OSError as error:
        raise HoplensError(
            f"{address.certificate} is not a PEM file with a certificate and its key: {error}."
        ) from error
    loading = threading.Timer(PAGE_FIRST_SECONDS, _load_model, [project])
    loading.daemon = True
    loading.start()
    host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
        address.host, f"[{address.host}]" if ":" in address.host else address.host
    )
    url = address.origin or f"{address.scheme}://{host}:{port}"
    print(f"Hoplens is at {url} (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if needs_sign_in and not address.is_https:
        print(
            "Passwords will cross the network unencrypted. Give --certificate, or use a proxy with HTTPS.",
            file=sys.stderr,
        )
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    reason = None
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            listener = socket.create_server(
                (host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except (OSError, OverflowError) as error:
            reason = f"Port {candidate} is taken or not allowed on {host}: {error}."
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
            return listener
    raise HoplensError(f"{reason} Choose another with --port.")


def _load_model(project: Project) -> None:
    with suppress(HoplensError):  # the page that needs the model asks again, and shows the reason
        tokenized(Sentence("."), project.language)  # the editor needs this first
        project.suggester.analyze([])
        project.load_model()
    for module in ("pyvis.network", "altair", "pandas"):  # slow, and the first run or chart would wait for them
        import_module(module)
    find_knowledge(project, "relations", "")  # reads every fact, once
