"""An input file as numbered lines of text, within the documented limits."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any, Self, TextIO

from ..errors import HoplensError

MAX_FILE = 100 * 10**9  # bytes; Freebase's dump fits
MAX_LINE = 16_000_000  # characters, also of a record that spans lines; a book fits
MAX_EXPANSION, FREE_EXPANSION = 250, 20_000_000  # of gzip. Real text reaches a tenth of that ratio
_SAMPLE_LINES = 20
_BOM = "\ufeff"
Place = int | str | None  # a line number, or words such as "record 3"


def format_suffix(path: Path) -> str:
    """The suffix that hints at a format: `.tsv` for `Facts.TSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


class Problems:
    """Records that could not be read. With one of these, reading goes on past them."""

    KEPT = 1000

    def __init__(self, are_skipped: bool = False) -> None:
        self.are_skipped, self.count = are_skipped, 0
        self.messages: list[str] = []

    def add(self, error: HoplensError) -> None:
        self.count += 1
        if len(self.messages) < self.KEPT:
            self.messages.append(str(error))
        elif not self.are_skipped:
            raise InvalidRecordsError([*self.messages, "There are more. Is this the right format?"])

    def refuse_unless_skipped(self) -> None:
        if self.count and not self.are_skipped:
            raise InvalidRecordsError(self.messages)


class InvalidRecordsError(HoplensError):
    def __init__(self, messages: list[str]) -> None:
        self.lines = [*messages, "Nothing was imported. Correct these, or take the rest with --skip-invalid."]
        super().__init__("\n".join(self.lines))


class Source:
    """A file to read. Readers count in `losses` what it holds and Hoplens does not keep."""

    def __init__(
        self, path: str | Path, encoding: str = "utf-8", language: str = "en", problems: Problems | None = None
    ) -> None:
        """`language` picks the tokenizer, for formats that mark characters and not words."""
        self.path, self.encoding, self.language, self.problems = Path(path), encoding, language, problems
        self.losses: Counter[str] = Counter()
        self._lines_read = 0
        if not self.path.is_file():
            problem = "is not a regular file" if self.path.exists() else "does not exist"
            raise HoplensError(f"{self.path} {problem}. Give the path of a file.")
        if self.path.stat().st_size > MAX_FILE:
            raise self.error(None, f"a file may have at most {MAX_FILE:,} bytes. Split it.")

    def beside(self, path: Path) -> Self:
        """Another file of the same import."""
        other = type(self)(path, self.encoding, self.language, self.problems)
        other.losses = self.losses
        return other

    def error(self, place: Place, problem: str) -> HoplensError:
        place = f"line {place}" if isinstance(place, int) else place
        return HoplensError(f"{self.path}, {place}: {problem}" if place else f"{self.path}: {problem}")

    def report(self, place: Place, problem: str) -> None:
        """For one bad record, after which the reader can go on."""
        if self.problems is None:
            raise self.error(place, problem)
        self.problems.add(self.error(place, problem))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line with its number, without its line end."""
        may_hold_nul = format_suffix(self.path) in (".nt", ".ttl")  # elsewhere it is a sign of UTF-16, or of no text
        with self.open() as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                self._lines_read = number
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE:
                    raise self.error(number, f"a line may have at most {MAX_LINE:,} characters. Split it.")
                if "\0" in (line[:2] if may_hold_nul else line):
                    raise self._wrong_encoding(number)
                yield number, line.removeprefix(_BOM)  # on any line, as files get joined end to end

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in self.lines() if line and not line.isspace())

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """The runs of lines between blank ones, each with its first line's number."""
        first, lines, size = 0, [], 0
        for number, line in self.filled_lines():
            if number != first + len(lines):
                if lines:
                    yield first, lines
                first, lines, size = number, [], 0
            lines.append(line)
            if (size := size + len(line) + 1) > MAX_LINE:
                raise self.error(first, f"a sentence may have {MAX_LINE:,} characters. End each with a blank line.")
        if lines:
            yield first, lines

    def exact_text(self) -> str:
        """With its own line ends and byte-order mark, which offsets may count."""
        with self.open(newline="") as file:
            text = file.read(MAX_LINE + 1)
        if len(text) > MAX_LINE:
            raise self.error(None, f"a document may have at most {MAX_LINE:,} characters. Split it.")
        if "\0" in text:
            raise self._wrong_encoding(None)
        return text

    @cached_property
    def opening(self) -> str:
        """The first characters that are not whitespace. It may end within a line."""
        with self.open() as file:
            return file.read(4096).removeprefix(_BOM).lstrip()

    @cached_property
    def sample(self) -> list[str]:
        """The first filled lines, by which a format is recognised."""
        return [line for _, line in islice(self.filled_lines(), _SAMPLE_LINES)]

    @contextmanager
    def open(self, newline: str | None = None) -> Iterator[TextIO]:
        self._lines_read = 0
        with self.open_bytes() as raw:
            try:
                yield io.TextIOWrapper(raw, self.encoding, newline=newline)
            except UnicodeDecodeError as error:
                raise self._wrong_encoding(self._lines_read + error.object[: error.start].count(b"\n") + 1) from error
            except UnicodeError as error:
                raise self._wrong_encoding(None) from error
            except LookupError as error:
                if type(error) is not LookupError:
                    raise
                remedy = "Try utf-8, utf-16 or cp1252."
                raise HoplensError(f"{self.encoding!r} is not a known encoding. {remedy}") from error

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        try:
            file = self.path.open("rb")
        except OSError as error:
            raise self.error(None, f"cannot be opened ({error.strerror}).") from error
        try:
            with file:
                yield io.BufferedReader(_Unpacked(file, self), 1 << 16) if is_gzipped(self.path) else file
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise self.error(None, f"is not a whole gzip file ({error}). Copy or compress it again.") from error

    def _wrong_encoding(self, line: int | None) -> HoplensError:
        remedy = "Save it as UTF-8 text, or name its encoding, such as --encoding cp1252 or --encoding utf-16."
        return self.error(line, f"this is not {self.encoding} text. {remedy}")


class _Unpacked(io.RawIOBase):
    def __init__(self, packed: IO[bytes], source: Source) -> None:
        self._packed, self._file, self._source = packed, gzip.GzipFile(fileobj=packed), source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # Less the block that gzip reads ahead.
        if self._file.tell() > max(FREE_EXPANSION, MAX_EXPANSION * (self._packed.tell() - (1 << 17))):
            raise self._source.error(None, f"it unpacks to over {MAX_EXPANSION} times its size. Unpack it yourself.")
        return self._file.readinto(buffer)
