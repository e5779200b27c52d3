"""File formats. Each has a module here and a row in `catalogue`."""

from .catalogue import KINDS, Kind, choose_reader, choose_writer
from .files import read_documents, read_facts, read_questions, read_sentences, write_records
from .folder import Folder
from .json_records import json_lines
from .output import write_whole
from .source import Source

__all__ = [
    "KINDS", "Folder", "Kind", "Source", "choose_reader", "choose_writer", "json_lines", "read_documents",
    "read_facts", "read_questions", "read_sentences", "write_records", "write_whole",
]  # fmt: skip
