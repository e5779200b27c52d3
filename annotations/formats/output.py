"""Files that are written whole or not at all."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import HoplensError
from .source import is_gzipped


@contextmanager
def drafted(path: Path, is_folder: bool = False) -> Iterator[Path]:
    """A path to write to, which takes `path`'s place if all goes well. On any failure, what was there stays."""
    if is_folder and path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise HoplensError(f"{path} exists already. This format is a folder of files: name a new or empty one.")
    if not is_folder and path.exists() and not path.is_file():
        raise HoplensError(f"{path} is not a regular file. Name a file to write.")
    target = path.resolve()  # so that a link stays a link
    try:
        with TemporaryDirectory(prefix=".hoplens-", dir=target.parent) as folder:
            yield (draft := Path(folder, path.name or target.name))
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        remedy = "Check that its folder exists, is writable and has room."
        raise HoplensError(f"{path} cannot be written ({error.strerror or error}). {remedy}") from error


def write_whole(path: Path, pieces: Iterable[str | bytes]) -> None:
    with drafted(path) as draft:
        write_pieces(draft, pieces)


def write_pieces(path: Path, pieces: Iterable[str | bytes]) -> None:
    """Text as UTF-8; gzipped when the name ends in `.gz`."""
    with gzip.open(path, "wb", compresslevel=6) if is_gzipped(path) else path.open("wb") as file:
        file.writelines(piece.encode() if isinstance(piece, str) else piece for piece in pieces)
