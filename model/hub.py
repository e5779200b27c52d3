"""Finding the pretrained encoder: in a folder, in the Hugging Face cache, or on the hub."""

import os
from pathlib import Path

from ..annotations import HoplensError

ENCODER_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json", "vocab.*", "*.model"]
NEEDED_FILES = ("config.json", "model.safetensors")


def encoder_folder(name: str) -> Path:
    if Path(name).is_dir():
        if missing := _missing(Path(name)):
            raise HoplensError(f"The encoder folder {name} has no {missing}. Copy the model's files into it.")
        return Path(name)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _is_complete(Path(cached).parent):
            return Path(cached).parent
        folder = Path(snapshot_download(name, allow_patterns=ENCODER_FILES))
    except Exception as error:  # the client raises many kinds, and the remedy is the same for all
        raise HoplensError(
            f"The encoder {name} could not be fetched from huggingface.co ({type(error).__name__}). Check the name "
            "and the connection, or copy the model to a folder and name that folder: set HOPLENS_ENCODER, "
            "or `encoder` in the project's hoplens.toml."
        ) from error
    if missing := _missing(folder):
        raise HoplensError(f"The encoder {name} has no {missing}. Name one whose weights are safetensors.")
    return folder


def _missing(folder: Path) -> str:
    return " or ".join(file for file in NEEDED_FILES if not (folder / file).is_file())


def _is_complete(folder: Path) -> bool:
    return not _missing(folder) and (folder / "tokenizer.json").is_file()
