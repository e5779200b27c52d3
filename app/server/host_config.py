"""Settings of Streamlit's front end that have no option on the server."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_HOST_CONFIG = {
    "allowedOrigins": [],  # pages that may control the app from a parent frame
    "blockErrorDialogs": True,  # its "Connection error" dialog would take the keys from the editor while offline
}


class OwnHostConfig:
    """A middleware, since `st.App` refuses a route of ours at this path."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_asked_for = scope["type"] == "http" and scope["path"] == "/_stcore/host-config"
        await (JSONResponse(_HOST_CONFIG) if is_asked_for else self._app)(scope, receive, send)
