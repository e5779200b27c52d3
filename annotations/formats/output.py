"""Files that are written whole or not at all."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import HoplensError
from .source import is_gzipped


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    """Write UTF-8, gzipped when the name ends in `.gz`. On any failure, what was at `path` stays."""
    if path.exists() and not path.is_file():
        raise HoplensError(f"{path} is not a regular file. Name a file to write.")
    target = path.resolve()  # so that a link stays a link
    opener = gzip.open if is_gzipped(path) else open
    try:
        with TemporaryDirectory(prefix=".hoplens-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with opener(draft, "wt", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        remedy = "Check that its folder exists, is writable and has room."
        raise HoplensError(f"{path} cannot be written ({error.strerror or error}). {remedy}") from error
