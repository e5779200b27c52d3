"""Keeps other web sites from reaching the app through the user's browser."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost")


class SameOriginOnly:
    """Refuses a foreign Host (DNS rebinding) and any Origin but the app's own, over HTTP and websockets alike."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            respond = self._app
        elif scope["type"] == "websocket":
            respond = WebSocketClose()
        else:
            respond = PlainTextResponse("Hoplens answers only its own pages, at 127.0.0.1 or localhost.", 403)
        await respond(scope, receive, send)


def _is_own(headers: Headers) -> bool:
    host = headers.get("host", "")
    own_origin = f"http://{host}"
    # Any port will do, so that the app can be reached through an SSH tunnel.
    return host.partition(":")[0] in _LOOPBACK_HOSTS and headers.get("origin", own_origin) == own_origin
