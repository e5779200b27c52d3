"""The text of HTML, in the pieces that no sentence runs across."""

from html.parser import HTMLParser

_BLOCKS = {
    "blockquote", "caption", "dd", "div", "dt", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "p",
    "pre", "summary", "tr",
}  # fmt: skip
_CELLS = ("td", "th")
_UNSEEN = ("script", "style")


def html_blocks(html: str) -> list[str]:
    """Each paragraph, heading, list item, table row and line of code, on one line."""
    parser = _BlockParser()
    parser.feed(html)
    parser.close()
    rows = ([" ".join(cell.split()) for cell in cells] for cells in parser.blocks)
    return ["; ".join(filter(None, cells)) for cells in rows if any(cells)]


class _BlockParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = [[""]]  # each one's cells; only a table's row has several
        self._inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside.add(tag)
        if tag in _BLOCKS:
            self.blocks.append([""])
        elif tag in _CELLS:
            self.blocks[-1].append("")
        elif tag == "br":
            self.blocks[-1][-1] += " "

    def handle_endtag(self, tag: str) -> None:
        self._inside.discard(tag)
        if tag in _BLOCKS:
            self.blocks.append([""])

    def handle_data(self, data: str) -> None:
        if self._inside.isdisjoint(_UNSEEN):
            first, *others = data.split("\n") if "pre" in self._inside else [data]
            self.blocks[-1][-1] += first
            self.blocks += [[line] for line in others]
