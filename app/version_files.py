"""Where a project keeps the weights that it has trained."""

from pathlib import Path


class VersionFiles:
    def __init__(self, project_folder: Path) -> None:
        self.folder = project_folder / "versions"

    def labels(self, number: int) -> Path:
        return self.folder / f"{number}-labels.safetensors"

    def answers(self, number: int) -> Path:
        return self.folder / f"{number}-answers.safetensors"

    def of(self, number: int) -> list[Path]:
        """Those that exist."""
        return [path for path in (self.labels(number), self.answers(number)) if path.is_file()]

    def base(self, version: str) -> Path:
        return self.folder / f"base-{version}.safetensors"
