"""The JSON that spaCy 2 trained on."""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from ..errors import HoplensError
from ..sentence import ROOT, Layer, Sentence, sentence_from_words
from ..validation import check_labels
from .json_records import first_keys, read_records
from .source import Source
from .tag_schemes import TAG, spans_from_tags

_EXAMPLE = '{"paragraphs": [{"sentences": [{"tokens": [{"orth": "Ada", "ner": "U-PER"}]}]}]}'


class _Token(Struct):
    orth: str
    ner: str = "-"
    tag: str = ""
    pos: str = ""
    head: int | None = None  # counted from the token
    dep: str = ""


class _Sentence(Struct):
    tokens: list[_Token]


class _Paragraph(Struct):
    sentences: list[_Sentence]


class _Document(Struct):
    paragraphs: list[_Paragraph]
    id: int | str = ""


def recognises(source: Source) -> bool:
    return first_keys(source) - {"id"} == {"paragraphs"}


def read(source: Source) -> Iterator[Sentence]:
    def sentences(document: _Document) -> list[Sentence]:
        given = [one.tokens for paragraph in document.paragraphs for one in paragraph.sentences if one.tokens]
        made = [replace(_sentence(tokens), document=f"{source.path.name} {document.id}") for tokens in given]
        source.losses["fine POS tags"] += sum(token.tag not in ("", "-") for tokens in given for token in tokens)
        return made

    return chain.from_iterable(read_records(source, _Document, sentences, _EXAMPLE))


def _sentence(given: list[_Token]) -> Sentence:
    sentence, tokens = sentence_from_words([token.orth for token in given]), []
    for index, (token, one) in enumerate(zip(sentence.tokens, given, strict=True)):
        head = None if one.head is None or not one.dep else index + one.head if one.head else ROOT
        tokens.append(
            replace(token, pos=one.pos or None, head=head, dependency=one.dep.replace("ROOT", "root") or None)
        )
    is_whole: dict[Layer, bool] = {
        "entities": all(TAG.fullmatch(token.ner) for token in given),
        "pos": all(token.pos for token in tokens),
        "dependencies": all(token.head is not None for token in tokens),
    }
    entities = spans_from_tags([token.ner if TAG.fullmatch(token.ner) else "O" for token in given])
    confirmed = tuple(layer for layer, whole in is_whole.items() if whole)
    try:
        check_labels(sentence := replace(sentence, tokens=tuple(tokens), entities=tuple(entities), confirmed=confirmed))
    except HoplensError as error:
        raise ValueError(str(error).removesuffix(".")) from error
    return sentence
