"""The cache of exported graphs. Deleting it loses nothing."""

import os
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


def exported_graphs(
    weights: Path, versions: tuple[str, str], encoder: str, role: Role, precision: str, report: Callable[[str], None]
) -> tuple[Path, Path]:
    """The folders of the encoder's graph and of the heads', exported now if they are missing."""
    folders = _folders(versions, precision)
    if is_exported(versions, precision):
        return folders
    report(f"Fetching the {role} {encoder}. This happens once.")
    source = encoder_folder(encoder, role, report)
    report(f"Preparing the {role} for this computer. This happens once, and takes about half a minute.")
    root = folders[0].parent
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / f"{role}.lock"), TemporaryDirectory(dir=root) as scratch:
        drafts = {folder: Path(scratch, folder.name) for folder in folders if not folder.is_dir()}
        for draft in drafts.values():
            draft.mkdir()
        if drafts:
            _export(precision, weights, source, *(drafts.get(folder, "") for folder in folders))
        for folder, draft in drafts.items():
            draft.rename(folder)
    return folders


def is_exported(versions: tuple[str, str], precision: str) -> bool:
    return all(folder.is_dir() for folder in _folders(versions, precision))


def _folders(versions: tuple[str, str], precision: str) -> tuple[Path, Path]:
    root, exporter = Path(os.environ.get("HOPLENS_CACHE") or user_cache_path("hoplens")), _exporter_version()
    return root / f"encoder-{versions[0]}-{precision}-{exporter}", root / f"heads-{versions[1]}-{exporter}"


def _export(*arguments: Path | str) -> None:
    command = [sys.executable, "-P", "-m", f"{__package__}.export", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}"
        raise HoplensError(f"The model could not be prepared: {cause}")


def _exporter_version() -> str:
    """Graphs hold code as well as weights."""
    here = Path(__file__).parent
    sources = [here / "export.py", *sorted(here.glob("int8*.*")), *sorted(here.parent.glob("network/*.py"))]
    return blake2b(b"".join(source.read_bytes() for source in sources), digest_size=4).hexdigest()
