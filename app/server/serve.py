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

from ...annotations import HoplensError
from ..components import static_routes
from ..project import Project
from .api import api_routes
from .guard import SameOriginOnly
from .host_config import OwnHostConfig
from .navigation import show_error, show_page
from .streamlit_options import OPTIONS

ADDRESS = "127.0.0.1"
DEFAULT_PORTS = range(8750, 8770)


def serve(project: Project, port: int | None = None, open_browser: bool = True) -> None:
    """Without `port`, takes the first free one from 8750 up."""
    listener = _listen(port)
    port = listener.getsockname()[1]
    load_config_options(OPTIONS | {"server.address": ADDRESS, "server.port": port})

    def main() -> None:
        show_page(project)

    routes = [*static_routes(), *api_routes(project)]
    middleware = [Middleware(SameOriginOnly), Middleware(OwnHostConfig)]
    app = st.App(main, routes=routes, middleware=middleware, on_script_error=show_error)
    threading.Thread(target=_load_model, args=[project], daemon=True).start()
    url = f"http://{ADDRESS}:{port}"
    print(f"Hoplens is at {url} (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])


def _listen(port: int | None) -> socket.socket:
    reason = None
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((ADDRESS, candidate))
        except (OSError, OverflowError) as error:
            reason = f"Port {candidate} is taken or not allowed: {error}."
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
            return listener
    raise HoplensError(f"{reason} Choose another with --port.")


def _load_model(project: Project) -> None:
    with suppress(HoplensError):  # the page that needs the model asks again, and shows the reason
        project.suggester.analyze([])
        project.load_model()
    import_module("pyvis.network")  # slow, and the first run would wait for it
