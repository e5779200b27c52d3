"""The command line, with a model that loads at once and whose suggestions are known: see `suggestion`."""

from msgspec.structs import replace

from hoplens.annotations import Span
from hoplens.annotations.tokens import tokenized
from hoplens.app.cli import main
from hoplens.app.model_loader import ModelLoader


def suggestion(sentence):
    """Every token is an X, and the word Atlantis is doubtfully a place."""
    sentence = tokenized(sentence)
    places = tuple(Span(n, n + 1, "LOC", confidence=0.5) for n, word in enumerate(sentence.words) if word == "Atlantis")
    tokens = tuple(replace(token, pos="X", pos_confidence=0.9) for token in sentence.tokens)
    return replace(sentence, tokens=tokens, entities=places)


class FakeModel:
    def analyze(self, sentences, layers):
        return [suggestion(sentence) for sentence in sentences]


if __name__ == "__main__":
    ModelLoader.get = lambda *_: FakeModel()
    main()
