"""spaCy's DocBin, the `.spacy` files that `spacy train` reads."""

import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, cast

import msgspec
from msgspec.structs import replace

from ..labels import POS_TAGS
from ..sentence import ROOT, Layer, Record, Sentence, Span, Token
from ..validation import tree_problem
from .losses import DEPENDENCIES, FEATURES, LINKS, POS, TEXT, count_unheld
from .source import Source, format_suffix
from .tag_schemes import flattened

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

NAME = "docbin"
MAX_UNPACKED = 1_000_000_000  # bytes. The format is read whole


class Kept(Record, frozen=True):
    """Offsets count characters."""

    words: list[tuple[int, int, str, str]] = []  # with the lemma and the fine tag
    groups: dict[str, list[tuple[int, int, str, str]]] = {}  # spans, with the label and the link
    categories: dict[str, float] = {}
    user_data: str = ""


def recognises(source: Source) -> bool:
    return format_suffix(source.path) == ".spacy"


def read(source: Source) -> Iterator[Sentence]:
    """A parsed document of several sentences is divided, since a tree has one root."""
    for number, doc in enumerate(_docs(source), 1):
        is_divided = doc.has_annotation("DEP") and sum(token.head.i == token.i for token in doc) > 1
        parts = [part.as_doc(copy_user_data=not part.start) for part in doc.sents] if is_divided else [doc]
        if is_divided:
            parts[0].cats = doc.cats
            source.losses["span groups of documents that were divided"] += len(doc.spans)
        for sentence in map(_sentence, parts):
            if not sentence.tokens:
                source.losses["documents without words"] += 1
            elif problem := tree_problem(sentence.tokens):
                source.report(f"document {number}", f"it has {problem}. Correct the heads.")
            else:
                yield replace(sentence, document=f"{source.path.name} {number}" if is_divided else None)


def _docs(source: Source) -> Iterator[Doc]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with source.open_bytes() as file:
        packed = file.read(MAX_UNPACKED + 1)
    unpacker, size, rest = zlib.decompressobj(), 0, packed
    try:
        while size <= MAX_UNPACKED and (piece := unpacker.decompress(rest, 1 << 24)):
            size, rest = size + len(piece), unpacker.unconsumed_tail
        if size <= MAX_UNPACKED:
            yield from DocBin(store_user_data=True).from_bytes(packed).get_docs(Vocab())
    except Exception as error:  # spaCy checks nothing, so a broken file can fail in any way
        raise source.error(None, f"is not a whole DocBin ({str(error)[:100]}). Save it again.") from error
    if size > MAX_UNPACKED:
        raise source.error(None, f"a DocBin may unpack to {MAX_UNPACKED:,} bytes. Split it.")


def _sentence(doc: Doc) -> Sentence:
    import srsly

    words = [word for word in doc if word.text.strip()]
    place = {word.i: number for number, word in enumerate(words)}
    tokens = []
    for word in words:
        head = None if not word.has_dep() else ROOT if word.head.i == word.i else place.get(word.head.i)
        dependency = None if head is None else "root" if word.dep_ == "ROOT" else word.dep_
        features = tuple(filter(None, str(word.morph).split("|")))
        tokens.append(Token(word.idx, word.idx + len(word), word.pos_ or None, features, head, dependency))
    inside = (([place[word.i] for word in span if word.i in place], span) for span in doc.ents)
    entities = tuple(Span(own[0], own[-1] + 1, span.label_, span.kb_id_ or None) for own, span in inside if own)
    is_whole: dict[Layer, bool] = {
        "entities": all(word.ent_iob for word in words),
        "pos": all(token.pos for token in tokens),
        "dependencies": all(token.head is not None for token in tokens),
    }
    kept = Kept(
        [(word.idx, word.idx + len(word), word.lemma_, word.tag_) for word in words if word.lemma_ or word.tag_],
        {key: [(s.start_char, s.end_char, s.label_, s.kb_id_) for s in group] for key, group in doc.spans.items()},
        {name: float(value) for name, value in doc.cats.items()},
        b64encode(srsly.msgpack_dumps(doc.user_data)).decode() if doc.user_data else "",
    )
    extras = {NAME: msgspec.json.encode(kept).decode()} if kept != Kept() else {}
    confirmed: tuple[Layer, ...] = tuple(layer for layer, whole in is_whole.items() if whole)
    return Sentence(doc.text, tuple(tokens), entities, confirmed=confirmed, extras=extras)


def write(sentences: Iterable[Sentence], losses: Counter[str]) -> Iterator[bytes]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs, vocab = DocBin(store_user_data=True), Vocab()
    for sentence in sentences:
        count_unheld(sentence, losses, NAME, ("entities", POS, FEATURES, DEPENDENCIES, TEXT, LINKS))
        docs.add(_doc(sentence, vocab, losses))
    yield docs.to_bytes()


def _doc(sentence: Sentence, vocab: Vocab, losses: Counter[str]) -> Doc:
    import srsly
    from spacy.tokens import Doc
    from spacy.tokens import Span as DocSpan

    kept, tokens = Kept(), sentence.tokens
    with suppress(msgspec.DecodeError, KeyError):
        kept = msgspec.json.decode(sentence.extras[NAME], type=Kept)
    if tree_problem(tokens):
        losses["impossible trees, written without heads"] += 1
        tokens = [replace(token, head=None) for token in tokens]
    doc = Doc(vocab, *_words_and_spaces(sentence))
    at = {word.idx: word for word in doc}
    words, details = [at[token.start] for token in tokens], {(start, end): rest for start, end, *rest in kept.words}
    for word, token in zip(words, tokens, strict=True):
        word.lemma_, word.tag_ = details.pop((token.start, token.end), ("", ""))
        if token.pos in POS_TAGS:
            word.pos_ = token.pos
        losses["POS tags that are not UD's"] += token.pos not in (None, *POS_TAGS)
        if features := [feature for feature in token.features if feature.count("=") == 1]:
            word.set_morph("|".join(features))  # pyright: ignore[reportAttributeAccessIssue]  # its stub lacks it
        if token.head is not None:
            word.head = word if token.head == ROOT else words[token.head]
            word.dep_ = "ROOT" if token.head == ROOT else token.dependency or "dep"
    if doc.has_annotation("DEP"):
        for space in set(range(len(doc))) - {word.i for word in words}:
            doc[space].head, doc[space].dep_ = next((w for w in reversed(words) if w.i < space), words[0]), "dep"
    losses["lemmas and fine tags of tokens that were changed"] += len(details)
    spans = [
        DocSpan(doc, words[s.start].i, words[s.end - 1].i + 1, s.label, kb_id=s.entity or "")
        for s in flattened(sentence.entities, losses)
    ]
    doc.set_ents(spans, default="outside" if "entities" in sentence.confirmed or spans else "missing")
    for key, group in kept.groups.items():
        doc.spans[key] = [span for one in group if (span := doc.char_span(*one, alignment_mode="expand"))]
    doc.cats = kept.categories
    if kept.user_data:
        doc.user_data = cast(dict, srsly.msgpack_loads(b64decode(kept.user_data), use_list=False))
    return doc


def _words_and_spaces(sentence: Sentence) -> tuple[list[str], list[bool]]:
    """To spaCy, anything between two words but one space is a word too."""
    words, spaces, at = [], [], 0
    for start, end in (*((token.start, token.end) for token in sentence.tokens), (len(sentence.text),) * 2):
        if words and sentence.text[at:start].startswith(" "):
            spaces[-1], at = True, at + 1
        for piece in filter(None, (sentence.text[at:start], sentence.text[start:end])):
            words.append(piece)
            spaces.append(False)
        at = end
    return words, spaces
