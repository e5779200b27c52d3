"""The records that every part of Hoplens shares, and their file formats."""

from .errors import HoplensError
from .inputs import Override, Revisions, RunInputs, Settings, Sources
from .knowledge import ALIAS, LABEL, Document, DocumentSentence, Evidence, Fact, Hop, name_key
from .question import Question, SentenceReference
from .sentence import LAYERS, ROOT, Layer, Relation, Sentence, Span, Token, TokenRange, sentence_from_words
from .trace import Answer, Trace

__all__ = [
    "ALIAS", "LABEL", "LAYERS", "ROOT", "Answer", "Document", "DocumentSentence", "Evidence", "Fact", "Hop",
    "HoplensError", "Layer", "Override", "Question", "Relation", "Revisions", "RunInputs", "Sentence",
    "SentenceReference", "Settings", "Sources", "Span", "Token", "TokenRange", "Trace", "name_key",
    "sentence_from_words",
]  # fmt: skip
