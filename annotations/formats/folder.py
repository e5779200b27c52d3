"""A folder of Markdown and plain text files, each as a document."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..errors import HoplensError
from ..knowledge import Document
from . import prose
from .source import Source, format_suffix

_READERS = dict.fromkeys(prose.MARKDOWN_SUFFIXES, prose.read_markdown) | {".txt": prose.read_text}


class Folder:
    """Like a `Source`, it counts in `losses` what it holds and Hoplens does not keep."""

    def __init__(self, path: str | Path, encoding: str = "utf-8") -> None:
        self.path = Path(path)
        self.encoding = encoding
        self.losses: Counter[str] = Counter()
        self.files = list(self._files_in(self.path))
        if not self.files:
            remedy = "A folder is read for those alone: name files of other formats one by one."
            raise HoplensError(f"{self.path} holds no .txt or .md files. {remedy}")

    def documents(self, format: str | None = None) -> Iterator[Document]:
        if format:
            raise HoplensError(f"{self.path} is a folder, whose files are read by their suffixes. Leave out --format.")
        for path in self.files:
            source = Source(path, self.encoding)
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
            elif path.is_file() and format_suffix(path) in _READERS:
                yield path
            else:
                self.losses["files other than .txt and .md"] += 1
