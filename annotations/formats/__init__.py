"""File formats. Each has a module here and a row in `catalogue`."""

from .catalogue import KINDS, READERS, WRITERS, Kind, choose_reader, choose_writer
from .files import open_records, read_documents, read_facts, read_questions, read_sentences, write_parts, write_records
from .json_records import json_lines
from .output import drafted, write_whole
from .source import InvalidRecordsError, Problems, Source

__all__ = [
    "KINDS", "READERS", "WRITERS", "InvalidRecordsError", "Kind", "Problems", "Source", "choose_reader",
    "choose_writer", "drafted", "json_lines", "open_records", "read_documents", "read_facts", "read_questions",
    "read_sentences", "write_parts", "write_records", "write_whole",
]  # fmt: skip
