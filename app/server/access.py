"""Who a request comes from, and signing in."""

import secrets
from collections.abc import Mapping
from threading import Lock

import msgspec
from cachetools import TTLCache
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...db.accounts import SESSION_SECONDS
from ..project import Project
from ..team.accounts import LONGEST_NAME, account_name, find_account, password_fits

SESSION_PATH = "/session"
LARGEST_REQUEST = 8000  # bytes
TICKET_SECONDS = 60
PAUSE_MINUTES = 5
# Wrong tries before a pause. That for a name alone is the highest, since anybody can use it up for its owner.
TRIES = {"name at address": 5, "address": 30, "name": 100}


class Credentials(msgspec.Struct):
    name: str = ""
    password: str = ""
    ticket: str = ""


class Attempts:
    def __init__(self) -> None:
        self._counts = TTLCache[tuple[str, ...], int](100_000, 60 * PAUSE_MINUTES)
        self._lock = Lock()

    def begin(self, name: str, address: str) -> bool:
        """Whether it is allowed. It counts as wrong until it has `succeeded`, so that many at once gain nothing."""
        keys = self._keys(name, address)
        with self._lock:
            if any(self._counts.get(key, 0) >= TRIES[key[0]] for key in keys):
                return False
            self._counts.update({key: self._counts.get(key, 0) + 1 for key in keys})
        return True

    def succeeded(self, name: str, address: str) -> None:
        own, *shared = self._keys(name, address)
        with self._lock:
            self._counts.pop(own, None)
            self._counts.update({key: max(0, self._counts.get(key, 0) - 1) for key in shared})

    @staticmethod
    def _keys(name: str, address: str) -> list[tuple[str, ...]]:
        name = account_name(name)[:LONGEST_NAME]
        return [("name at address", name, address), ("address", address), ("name", name)]


class Access:
    def __init__(self, project: Project, is_public: bool, is_https: bool) -> None:
        self.project, self._is_public, self._is_https = project, is_public, is_https
        self.cookie = f"hoplens-{project.labels.identity()[:12]}"  # a browser sends a host's cookies to all its ports
        self.attempts = Attempts()
        self._tickets = TTLCache[str, str](10_000, TICKET_SECONDS)
        self._lock = Lock()

    def visitor(self, cookies: Mapping[str, str]) -> Project | None:
        """The project as that visitor may use it. None until they have signed in."""
        project = self.project
        if project.database.is_read_only:
            return project.as_annotator(project.main_annotator).as_visitor(None, "viewer")
        if self.cookie in cookies and (account := project.accounts.signed_in_with(cookies[self.cookie])):
            return project.as_visitor(account.name, account.role)
        return None if self._is_public or project.accounts.all() else project

    def ticket_for(self, name: str) -> str:
        """For somebody whom a page has recognised. A page cannot set a cookie, so the browser trades this for one."""
        with self._lock:
            self._tickets[ticket := secrets.token_urlsafe(32)] = name
        return ticket

    def route(self) -> Route:
        return Route(SESSION_PATH, self._sign_in, methods=["POST"])

    async def _sign_in(self, request: Request) -> Response:
        if int(request.headers.get("content-length", LARGEST_REQUEST)) >= LARGEST_REQUEST:
            return JSONResponse("That is too long for a name and a password.", 400)
        try:
            given = msgspec.json.decode(await request.body(), type=Credentials)
        except msgspec.DecodeError as error:
            return JSONResponse(str(error), 400)
        return await run_in_threadpool(self._open_session, given, request.client.host if request.client else "")

    def _open_session(self, given: Credentials, address: str) -> Response:
        with self._lock:
            vouched_for = self._tickets.pop(given.ticket, None)
        name = find_account(self.project, vouched_for or given.name)
        if vouched_for is None and not self.attempts.begin(given.name, address):
            message = f"Too many wrong tries. Wait {PAUSE_MINUTES} minutes."
            return JSONResponse(message, 429, {"Retry-After": str(60 * PAUSE_MINUTES)})
        is_known = vouched_for is not None or password_fits(self.project, name, given.password)
        if not (name and is_known):
            return JSONResponse("The name or the password is wrong.", 401)
        self.attempts.succeeded(name, address)
        response = JSONResponse(name)
        token = self.project.accounts.open_session(name)
        response.set_cookie(self.cookie, token, SESSION_SECONDS, secure=self._is_https, httponly=True, samesite="lax")
        return response
