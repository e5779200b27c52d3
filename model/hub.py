"""Finding the pretrained encoder: in a folder, in the Hugging Face cache, or on the hub."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from ..annotations import HoplensError

ENCODER_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json", "vocab.*", "*.model"]
ENCODER_FILES += ["merges.txt"]
REPORTED_BYTES = 25_000_000
LONGEST_WAIT = 86_400  # seconds
Role = Literal["encoder", "reader"]
NEEDED_FILES = ("config.json", "model.safetensors")
TOKENIZER_FORMS = (("tokenizer.json",), ("vocab.json", "merges.txt"))


def encoder_folder(name: str, role: Role = "encoder", report: Callable[[str], None] | None = None) -> Path:
    if Path(name).is_dir():
        if missing := _missing(Path(name)):
            raise HoplensError(f"The {role} folder {name} has no {missing}. Copy the model's files into it.")
        return Path(name)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import constants, snapshot_download, try_to_load_from_cache

    # People set a huge one to wait for a slow mirror, and httpcore2 2.19 overflows on more than 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT)

    try:
        cached = try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _is_complete(Path(cached).parent):
            return Path(cached).parent
        if report:
            report(f"Fetching the {role} {name}. This happens once.")
        folder = Path(
            snapshot_download(name, allow_patterns=ENCODER_FILES, tqdm_class=report and _progress(name, report))
        )
    except Exception as error:  # the client raises many kinds, and the remedy is the same for all
        raise HoplensError(
            f"The {role} {name} could not be fetched from huggingface.co ({type(error).__name__}). Check the name "
            f"and the connection, or copy the model to a folder and name that folder: set HOPLENS_{role.upper()}, "
            f"or `{role}` in the project's hoplens.toml."
        ) from error
    if missing := _missing(folder):
        raise HoplensError(f"The {role} {name} has no {missing}. Name one whose weights are safetensors.")
    return folder


def _progress(name: str, report: Callable[[str], None]) -> Any:
    """A progress bar that draws nothing, and reports the megabytes instead."""
    from tqdm import tqdm

    class Reporting(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.fetched, self.counts_bytes = 0, options.get("desc", "").startswith("Downloading")
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            before, self.fetched = self.fetched, self.fetched + (n or 0)
            if self.counts_bytes and self.fetched // REPORTED_BYTES > before // REPORTED_BYTES:
                report(f"Fetching {name}: {self.fetched / 1e6:,.0f} of {(self.total or 0) / 1e6:,.0f} MB.")

    return Reporting


def _missing(folder: Path) -> str:
    return " or ".join(file for file in NEEDED_FILES if not (folder / file).is_file())


def _is_complete(folder: Path) -> bool:
    return not _missing(folder) and any(all((folder / file).is_file() for file in form) for form in TOKENIZER_FORMS)
