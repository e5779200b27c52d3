"""A folder of Markdown and plain text files, each as a document; or of brat's files."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import HoplensError
from . import brat_reader, prose
from .catalogue import Kind
from .source import Problems, Source, format_suffix

_READERS = dict.fromkeys(prose.MARKDOWN_SUFFIXES, prose.read_markdown) | {".txt": prose.read_text}


class Folder:
    """Like a `Source`, it counts in `losses` what it holds and Hoplens does not keep."""

    def __init__(
        self, path: str | Path, kind: Kind | None = None, format: str | None = None, encoding: str = "utf-8",
        language: str = "en", problems: Problems | None = None,
    ) -> None:  # fmt: skip
        self.path, self._options = Path(path), (encoding, language, problems)
        self.losses: Counter[str] = Counter()
        files = list(self._files_in(self.path))
        labelled = {path.with_suffix("") for path in files if path.suffix == ".ann"}
        self.kind: Kind = kind or ("sentences" if labelled or format == brat_reader.NAME else "documents")
        self.format = brat_reader.NAME if self.kind == "sentences" else "text"
        if self.kind != "documents" and not (self.kind == "sentences" and labelled):
            raise HoplensError(f"{path} is a folder, which is read as documents. Name the files that hold {self.kind}.")
        if format and format != (self.kind == "sentences" and brat_reader.NAME):
            raise HoplensError(f"{path} is a folder, whose files are read by their suffixes. Leave out --format.")
        if self.kind == "sentences":
            self._files = [path for path in files if path.suffix == ".ann"]
            unread = (
                path for path in files if path.suffix not in (".ann", ".txt") or path.with_suffix("") not in labelled
            )
            self.losses["files other than pairs of .txt and .ann"] += sum(1 for _ in unread)
        else:
            self._files = [path for path in files if format_suffix(path) in _READERS]
            self.losses["files other than .txt and .md"] += len(files) - len(self._files)
        self.losses = +self.losses
        if not self._files:
            remedy = "A folder is read for those alone: name files of other formats one by one."
            raise HoplensError(f"{path} holds no .txt or .md files. {remedy}")

    def records(self) -> Iterator[Any]:
        for path in self._files:
            source = Source(path, *self._options)
            if self.kind == "sentences":
                yield from brat_reader.read(source, path.relative_to(self.path).with_suffix("").as_posix())
            else:
                yield from _READERS[format_suffix(path)](source)
            self.losses.update(source.losses)

    def _files_in(self, folder: Path) -> Iterator[Path]:
        try:
            # By name, so that the order is the same on every system.
            entries = sorted((path for path in folder.iterdir() if path.name[0] != "."), key=lambda path: path.name)
        except OSError as error:
            raise HoplensError(f"{folder} cannot be opened ({error.strerror}).") from error
        for path in entries:
            if path.is_dir() and path.is_symlink():  # it may lead in a circle
                self.losses["links to folders"] += 1
            elif path.is_dir():
                yield from self._files_in(path)
            elif path.is_file():
                yield path
            else:
                self.losses["entries that are no regular files"] += 1
