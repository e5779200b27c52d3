"""Users' text in Streamlit's labels and messages."""


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Escapes are not enough: Streamlit turns URLs and `:smile:` into markup."""
    word_joiner = "\u2060"
    return "".join(char if char.isalnum() or char == " " else f"&#{ord(char)};{word_joiner}" for char in text)
