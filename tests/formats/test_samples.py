"""Files from the formats' own makers. They are not part of the project, so these tests run where they are at hand."""

import gzip
from contextlib import suppress
from pathlib import Path

import pytest

from hoplens.annotations import HoplensError
from hoplens.app import Project

DATA = Path(__file__).parents[3] / "shared" / "data"
NO_DATA = ("LICENSE", "README", "entity_name", "relations.txt")  # the last two go with NSM's questions
INVALID = ("invalid", "import-test-sequence_labeling")
FOLDERS = sorted({path.parent for path in DATA.glob("formats/*/**/*") if path.is_file()})
pytestmark = pytest.mark.skipif(not FOLDERS, reason="There is no folder of samples.")


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: str(folder.relative_to(DATA)))
def test_valid_samples_import_once_and_invalid_ones_at_worst_get_a_message(folder, tmp_path):
    with Project.create(tmp_path) as project:
        for path in sorted(folder.iterdir()):
            if path.is_file() and not path.name.startswith(NO_DATA) and path.suffix != ".conf":
                with suppress(*[HoplensError] * any(mark in str(path.relative_to(DATA)) for mark in INVALID)):
                    (first,), (second,) = project.import_files(path), project.import_files(path)
                    assert (second.read, second.added) == (first.read, 0), path


def test_a_treebank_returns_byte_for_byte(tmp_path):
    with Project.create(tmp_path) as project:
        project.import_files(path := DATA / "gum-open/gum-dev.conllu.gz")
        project.export(tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_bytes() == gzip.decompress(path.read_bytes())
