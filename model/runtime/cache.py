"""The cache of exported graphs. Deleting it loses nothing."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from ...annotations import HoplensError
from ..hub import Role, encoder_folder

Exporter = Callable[[str, Path, Path, Path | None, Path | None], None]  # as `export.export`


def exported_graphs(
    weights: Path, versions: tuple[str, str], encoder: str, role: Role, precision: str, report: Callable[[str], None],
    export: Exporter | None = None,
) -> tuple[Path, Path]:  # fmt: skip
    """The folders of the encoder's graph and of the heads', exported now if they are missing.

    A process that has torch already can save another the import, by giving its own `export`.
    """
    folders = _folders(versions, precision)
    if is_exported(versions, precision):
        return folders
    source = encoder_folder(encoder, role, report)
    report(f"Preparing the {role} for this computer. This happens once, and takes about half a minute.")
    root = folders[0].parent
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / f"{role}.lock"), TemporaryDirectory(dir=root) as scratch:
        drafts = {folder: Path(scratch, folder.name) for folder in folders if not folder.is_dir()}
        for draft in drafts.values():
            draft.mkdir()
        if drafts:
            (export or _export)(precision, weights, source, drafts.get(folders[0]), drafts.get(folders[1]))
        for folder, draft in drafts.items():
            draft.rename(folder)
    return folders


def is_exported(versions: tuple[str, str], precision: str) -> bool:
    return all(folder.is_dir() for folder in _folders(versions, precision))


def forget(versions: tuple[str, str], kept_encoder: str) -> None:
    """Frees the room of graphs that are no longer run."""
    encoder, heads = _folders(versions, "int8")
    for folder in (heads, *[encoder] * (versions[0] != kept_encoder)):
        shutil.rmtree(folder, ignore_errors=True)


def _folders(versions: tuple[str, str], precision: str) -> tuple[Path, Path]:
    root, exporter = Path(os.environ.get("HOPLENS_CACHE") or user_cache_path("hoplens")), _exporter_version()
    return root / f"encoder-{versions[0]}-{precision}-{exporter}", root / f"heads-{versions[1]}-{exporter}"


def _export(*arguments: Path | str | None) -> None:
    command = [sys.executable, "-P", "-m", f"{__package__}.export", *(given or "" for given in arguments)]
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}"
        raise HoplensError(f"The model could not be prepared: {cause}")


def _exporter_version() -> str:
    """Graphs hold code as well as weights."""
    here = Path(__file__).parent
    sources = [here / "export.py", *sorted(here.glob("int8*.*")), *sorted(here.parent.glob("network/*.py"))]
    return blake2b(b"".join(source.read_bytes() for source in sources), digest_size=4).hexdigest()
