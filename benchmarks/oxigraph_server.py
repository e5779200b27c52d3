"""A throwaway SPARQL server on loopback, for benchmarks and tests."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAM = Path(sys.executable).with_name("oxigraph")


@contextmanager
def oxigraph_server(triples: Path) -> Iterator[str]:
    """Gives the endpoint's URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory() as store:
        subprocess.run([PROGRAM, "load", "--location", store, "--file", triples], check=True, capture_output=True)
        command = [PROGRAM, "serve-read-only", "--location", store, "--bind", f"127.0.0.1:{port}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None and not _listens(port):
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}/query"
            finally:
                server.kill()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
