"""A Markdown or plain text file as one document, with a blank line wherever its layout ends a sentence."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ..knowledge import Document
from .html_blocks import html_blocks
from .source import Source, format_suffix, is_gzipped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MARKDOWN_SUFFIXES = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*[\w -]+:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_LEADING_HEADING = re.compile(r"\s*(?:<!--.*?-->\s*)*+<h[1-6]\b", re.DOTALL)
# Lists and tables as people type them, which CommonMark would take for wrapped lines.
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣●][ \t]*", re.MULTILINE)
_ROW = re.compile(r"^[ \t]*(?:\|.*\||\S[^\t\n]*\t[ \t]*\S.*)[ \t]*$", re.MULTILINE)
_CHECKBOX = re.compile(r"^\[[ xX]\] ")


def recognises_markdown(source: Source) -> bool:
    return format_suffix(source.path) in MARKDOWN_SUFFIXES


def read_markdown(source: Source) -> Iterator[Document]:
    return _read(source, is_markdown=True)


def read_text(source: Source) -> Iterator[Document]:
    return _read(source, is_markdown=False)


def _read(source: Source, is_markdown: bool) -> Iterator[Document]:
    # Pasted text has no-break spaces, which would hide a heading or a list item from the parser.
    text = "\n".join(line for _, line in source.lines()).replace("\xa0", " ")
    title, body = _split_front_matter(source, text)
    body = _BULLET.sub(r"\1- ", body)
    if not is_markdown:
        body = _ROW.sub(lambda row: f"\n{row[0]}\n", body)
    html = _parser(is_markdown).render(body)
    blocks = [_CHECKBOX.sub("", block) for block in html_blocks(html)]
    if blocks and _LEADING_HEADING.match(html) and title in ("", blocks[0]):
        title = blocks.pop(0)
    if blocks:
        yield Document(title or _file_title(source), "\n\n".join(blocks))
    else:
        source.losses["files without text"] += 1


@cache
def _parser(is_markdown: bool) -> MarkdownIt:
    """Plain text has Markdown's layout at most: its asterisks, brackets and indents are not markup."""
    from markdown_it import MarkdownIt

    if is_markdown:
        return MarkdownIt("js-default", {"html": True})
    return MarkdownIt("zero", {"maxNesting": 100}).enable(["heading", "lheading", "list", "hr", "table"])


def _split_front_matter(source: Source, text: str) -> tuple[str, str]:
    """The title that it gives, if any, and the text after it."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return "", text
    import yaml

    try:
        fields = yaml.load(found[1], yaml.BaseLoader)  # builds only strings, lists and dicts: 007 stays as typed
    except yaml.YAMLError, RecursionError:
        fields = None
    if not isinstance(fields, dict):
        source.losses["front matter that is not valid YAML, read as text"] += 1
        return "", text
    title = next((value for key, value in fields.items() if key.lower() == "title" and isinstance(value, str)), "")
    source.losses["fields of front matter"] += len(fields) - bool(title)
    return " ".join(title.split()), text[found.end() :]


def _file_title(source: Source) -> str:
    path = source.path.with_suffix("") if is_gzipped(source.path) else source.path
    return os.fsencode(path.stem).decode(errors="replace")  # a name need not be text
