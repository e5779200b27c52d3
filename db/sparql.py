"""Asking a SPARQL endpoint: in pages, with time-outs and retries."""

import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import urllib3
from pyoxigraph import QueryResultsFormat, QuerySolutions, parse_query_results
from urllib3.util import parse_url

from ..annotations import HoplensError
from ..annotations.errors import EndpointError

TRIES, FIRST_PAUSE, LONGEST_PAUSE = 3, 0.5, 30  # seconds
ROUND = 1000  # servers cut results off without a word, at a multiple of this
_BUSY = (429, 500, 502, 503, 504)


class _PassingError(Exception):
    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


class Endpoint:
    def __init__(self, url: str, seconds: float) -> None:
        """`seconds` is how long the server may stay silent."""
        try:
            parts = parse_url(url)
        except ValueError:
            parts = None
        if not (parts and parts.scheme in ("http", "https") and parts.host):
            raise HoplensError("A SPARQL endpoint is named like https://HOST/sparql.")
        self.url, self._seconds = parts._replace(auth=None).url, seconds
        headers = urllib3.make_headers(
            accept_encoding=True, user_agent="Hoplens", basic_auth=parts.auth and unquote(parts.auth)
        )
        self._pool = urllib3.PoolManager(headers=headers | {"Accept": "application/sparql-results+json"}, maxsize=8)

    def close(self) -> None:
        self._pool.clear()

    def rows(self, query: str, limit: int | None = None) -> Iterator[tuple[Any, ...]]:
        """Goes on from where a server cut the result off, or a connection broke."""
        taken = failures = 0
        while limit is None or taken < limit:
            before, page = taken, "" if limit is None else f" LIMIT {limit - taken}"
            try:
                for row in self._page(f"{query}{page}" + f" OFFSET {taken}" * bool(taken)):
                    taken += 1
                    yield row
            except _PassingError as error:
                if (failures := failures + 1) == TRIES:
                    raise self._error(f"{error}, {TRIES} times") from error
                time.sleep(min(LONGEST_PAUSE, error.pause or FIRST_PAUSE * failures**2))
            else:
                if taken == before or (taken - before) % ROUND:
                    return

    def _page(self, query: str) -> Iterator[tuple[Any, ...]]:
        options = {"encode_multipart": False, "preload_content": False, "retries": False, "timeout": self._seconds}
        try:
            with self._pool.request("POST", self.url, fields={"query": query}, **options) as response:
                if response.status in _BUSY:
                    pause = response.headers.get("Retry-After", "")
                    raise _PassingError(
                        f"answered with status {response.status}", int(pause) if pause.isdecimal() else 0
                    )
                if response.status != 200:
                    said = " ".join(response.read(200).decode(errors="replace").split())
                    raise self._error(f"answered with status {response.status} ({said})")
                if "X-SQL-State" in response.headers:  # Virtuoso's sign that it ran out of time, and gives a part
                    raise _PassingError("gave only a part of the result")
                solutions = parse_query_results(response, QueryResultsFormat.JSON)  # pyright: ignore[reportArgumentType]
                if not isinstance(solutions, QuerySolutions):
                    raise SyntaxError("there are no rows")
                yield from map(tuple, solutions)
        except urllib3.exceptions.NewConnectionError as error:
            raise _PassingError("could not be reached") from error
        except urllib3.exceptions.TimeoutError as error:
            raise _PassingError(f"stayed silent for {self._seconds:g} seconds (`sparql_seconds`)") from error
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise _PassingError(f"broke off ({type(error).__name__})") from error
        except SyntaxError as error:
            raise self._error(f"gave something that is no SPARQL result ({error})") from error

    def _error(self, problem: str) -> EndpointError:
        return EndpointError(f"The SPARQL endpoint {self.url} {problem}. Check that it is running, and its address.")
