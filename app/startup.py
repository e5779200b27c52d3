"""What the command line does to its own process, to start sooner. A program that imports Hoplens is left alone."""

import atexit
import gc
import importlib
import sys


def shorten_collections() -> None:
    """Loading libraries makes many objects and little garbage, and at the end there is no need to look for any."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def keep_torch_out_of_spacy() -> None:
    """spaCy's Thinc imports torch if it can, which takes over a second, and tokenising never uses it.

    No other thread may be importing torch meanwhile. It can still be imported afterwards.
    """
    if "torch" in sys.modules:
        return
    sys.modules["torch"] = None  # pyright: ignore[reportArgumentType]  # makes its import fail
    try:
        importlib.import_module("thinc.compat")
    finally:
        sys.modules.pop("torch", None)
