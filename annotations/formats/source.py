"""An input file as numbered lines of text, within the documented limits."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TextIO

from ..errors import HoplensError

MAX_LINE = 16_000_000  # characters; a book fits
MAX_WHOLE_FILE = 1_000_000_000  # characters, for the formats that cannot be read line by line
_SAMPLE_LINES = 20
_BOM = "\ufeff"


def format_suffix(path: Path) -> str:
    """The suffix that hints at a format: `.tsv` for `Facts.TSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


class Source:
    """A file to read. Readers count in `losses` what it holds and Hoplens does not keep."""

    def __init__(self, path: str | Path, encoding: str = "utf-8") -> None:
        self.path = Path(path)
        self.encoding = encoding
        self.losses: Counter[str] = Counter()
        self._lines_read = 0
        if not self.path.is_file():
            problem = "is not a regular file" if self.path.exists() else "does not exist"
            raise HoplensError(f"{self.path} {problem}. Give the path of a file.")

    def error(self, place: int | str | None, problem: str) -> HoplensError:
        """`place` is a line number, or words such as "record 3"."""
        place = f"line {place}" if isinstance(place, int) else place
        return HoplensError(f"{self.path}, {place}: {problem}" if place else f"{self.path}: {problem}")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line with its number, without its line end."""
        with self._open() as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                self._lines_read = number
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE:
                    raise self.error(number, f"a line may have at most {MAX_LINE:,} characters. Split it.")
                if "\0" in line:
                    raise self._wrong_encoding(number)
                yield number, line.removeprefix(_BOM)  # on any line, as files get joined end to end

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in self.lines() if line and not line.isspace())

    def whole(self) -> str:
        with self._open() as file:
            text = file.read(MAX_WHOLE_FILE + 1)
        if len(text) > MAX_WHOLE_FILE:
            raise self.error(None, f"a JSON array may have at most {MAX_WHOLE_FILE:,} characters. Use JSON lines.")
        return text.removeprefix(_BOM)

    @cached_property
    def opening(self) -> str:
        """The first characters that are not whitespace. It may end within a line."""
        with self._open() as file:
            return file.read(4096).removeprefix(_BOM).lstrip()

    @cached_property
    def sample(self) -> list[str]:
        """The first filled lines, by which a format is recognised."""
        return [line for _, line in islice(self.filled_lines(), _SAMPLE_LINES)]

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        self._lines_read = 0
        opener = gzip.open if is_gzipped(self.path) else open
        try:
            file = opener(self.path, "rt", encoding=self.encoding)
        except LookupError as error:
            raise HoplensError(f"{self.encoding!r} is not a known encoding. Try utf-8, utf-16 or cp1252.") from error
        except OSError as error:
            raise self.error(None, f"cannot be opened ({error.strerror}).") from error
        try:
            with file:
                yield file
        except UnicodeDecodeError as error:
            raise self._wrong_encoding(self._lines_read + error.object[: error.start].count(b"\n") + 1) from error
        except UnicodeError as error:
            raise self._wrong_encoding(None) from error
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise self.error(None, f"is not a whole gzip file ({error}). Copy or compress it again.") from error

    def _wrong_encoding(self, line: int | None) -> HoplensError:
        remedy = "Save it as UTF-8 text, or name its encoding, such as --encoding cp1252 or --encoding utf-16."
        return self.error(line, f"this is not {self.encoding} text. {remedy}")
