"""What the command line does to its own process, to start sooner. A program that imports Hoplens is left alone."""

import importlib
import sys


def keep_torch_out_of_spacy() -> None:
    """spaCy's Thinc imports torch if it can, which takes over a second, and tokenising never uses it.

    Call this before any thread starts. torch itself can still be imported afterwards.
    """
    if "torch" in sys.modules:
        return
    sys.modules["torch"] = None  # pyright: ignore[reportArgumentType]  # makes its import fail
    try:
        importlib.import_module("thinc.compat")
    finally:
        del sys.modules["torch"]
