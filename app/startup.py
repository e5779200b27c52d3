"""What the command line does to its own process, to start sooner and stay small. Other programs are left alone."""

import atexit
import gc
import importlib
import sys

_M_ARENA_MAX = -8


def shorten_collections() -> None:
    """Loading libraries makes many objects and little garbage, and at the end there is no need to look for any."""
    gc.set_threshold(50_000)
    atexit.register(lambda: "torch" in sys.modules or gc.freeze())  # its Triton would print what was not collected


def share_memory_among_threads() -> None:
    """glibc would give each of the server's threads a heap of its own, which keeps 20 MB once it has answered."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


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
