"""Users' text in Streamlit's labels and messages."""

import re

# Streamlit makes links, emoji and arrows of these even when they are escaped.
_STILL_MARKUP = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=](?:>?\s|>?$))", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def literal(text: str) -> str:
    """Markdown that shows `text` as it is."""
    broken_up = _STILL_MARKUP.sub(_WORD_JOINER, text)
    return "".join(char if char.isalnum() or char == " " else f"&#{ord(char)};" for char in broken_up.strip())
