"""A throwaway PostgreSQL server on loopback, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def programs() -> Path | None:
    """The folder with initdb, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).parent if found else None


@contextmanager
def postgres_server(*settings: str) -> Iterator[str]:
    """Gives its URL, without a database's name."""
    if not (folder := programs()):
        raise FileNotFoundError("PostgreSQL's initdb was not found. On Debian: apt-get install postgresql")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=300")
    with TemporaryDirectory() as data:
        if user:
            shutil.chown(data, user)

        def run(program: str, *arguments: str) -> None:
            subprocess.run(
                [folder / program, "-D", data, *arguments], user=user, cwd=data, check=True, stdout=subprocess.DEVNULL
            )

        run("initdb", "--username=hoplens", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "start", "--log", f"{data}/log", "-o", " ".join(f"-c {one}" for one in (*options, *settings)))
        try:
            yield f"postgresql://hoplens@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
