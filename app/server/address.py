"""Where the app listens, and where visitors find it."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ...annotations import HoplensError

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True)
class Address:
    host: str = LOOPBACK_HOSTS[0]
    url: str | None = None  # what visitors type, where that is a name or a proxy stands in between
    certificate: Path | None = None  # a PEM file that holds the key too

    def __post_init__(self) -> None:
        parts = urlsplit(self.url or "")
        if self.url and (parts.scheme not in _USUAL_PORTS or not parts.hostname or parts.path.strip("/")):
            raise HoplensError(f"{self.url} is not a site's address. Give one like https://hoplens.example.org.")

    @property
    def origin(self) -> str | None:
        """Of `url`, as a browser writes it."""
        parts = urlsplit((self.url or "").lower())
        return self.url and f"{parts.scheme}://{parts.netloc}".removesuffix(_USUAL_PORTS[parts.scheme])

    @property
    def scheme(self) -> str:
        return "https" if self.certificate else "http"

    @property
    def is_public(self) -> bool:
        return bool(self.url) or self.host not in LOOPBACK_HOSTS

    @property
    def is_https(self) -> bool:
        return (self.origin or self.scheme).startswith("https")
