"""Requests that are refused before Streamlit sees them."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .access import Access
from .address import LOOPBACK_HOSTS, Address


class SameOriginOnly:
    """Refuses a foreign Host (DNS rebinding) and any Origin but the app's own, over HTTP and websockets alike."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._address = app, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._is_own(Headers(scope=scope)):
            respond = self._app
        elif scope["type"] == "websocket":
            respond = WebSocketClose()
        else:
            respond = PlainTextResponse("Hoplens answers only its own pages, at the address it was started for.", 403)
        await respond(scope, receive, send)

    def _is_own(self, headers: Headers) -> bool:
        address, host = self._address, headers.get("host", "").lower()
        if address.origin and host == urlsplit(address.origin).netloc:
            return headers.get("origin", address.origin) == address.origin
        own_origin = f"{address.scheme}://{host}"
        return self._is_this_computer(host) and headers.get("origin", own_origin) == own_origin

    def _is_this_computer(self, host: str) -> bool:
        """Any port will do, so that the app can be reached through an SSH tunnel."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            # No other site can make a number its own, as it can a name.
            return name in (*LOOPBACK_HOSTS, self._address.host) or (self._address.is_public and bool(ip_address(name)))
        return False


class UploadsByAdminsOnly:
    """Streamlit would take a file from anybody who has a page open, signed in or not."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = self._app
        if scope["type"] == "http" and scope["path"].startswith("/_stcore/upload_file"):
            visitor = await run_in_threadpool(self._access.visitor, HTTPConnection(scope).cookies)
            if not (visitor and visitor.may("admin")):
                respond = PlainTextResponse("That takes the role admin.", 403)
        await respond(scope, receive, send)
