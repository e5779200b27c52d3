"""The pretrained reader: its low-rank change, and how it is fetched."""

import numpy as np
import pytest
import torch

from hoplens.annotations import Document, HoplensError, Question, RunInputs
from hoplens.model import MemoryKnowledge, load_model, run
from hoplens.model.config import ModelConfig
from hoplens.model.hub import _progress
from hoplens.model.network.hub_reader import HubReader
from hoplens.model.pieces import EncoderInput, View

QUESTION = Question("Who is the river?", context=(Document("River", "The river is the capital."),))


@pytest.fixture(scope="module")
def tuned(tiny_encoder, tmp_path_factory):
    torch.manual_seed(0)
    reader = HubReader(ModelConfig(encoder=str(tiny_encoder), width=8, reader_rank=2), tiny_encoder).eval()
    for weight in reader.tunable_encoder_weights().values():
        weight.data += torch.randn_like(weight) / 10
    reader.save(path := tmp_path_factory.mktemp("reader") / "reader.safetensors")
    return reader, path


@torch.no_grad()
def test_the_exported_reader_holds_the_change(tuned, tiny_weights, tiny_encoder):
    reader, path = tuned
    exported = load_model(tiny_weights, precision="fp32", reader_weights=path).hub_reader.get()
    inputs = [EncoderInput(["who", "is"], ["the", "river"])]
    found = exported.encoder.encode(inputs, View.READING)[0][0]
    np.testing.assert_allclose(found, reader.encoder.encode(inputs, View.READING)[0][0], atol=5e-3)
    unchanged = HubReader(reader.config, tiny_encoder).eval()
    assert abs(found - unchanged.encoder.encode(inputs, View.READING)[0][0].numpy()).max() > 0.05


def test_without_the_reader_the_own_layer_answers_and_it_is_said_once(tuned, tiny_weights, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPLENS_CACHE", str(tmp_path / "cache"))
    told = []
    model = load_model(tiny_weights, report=told.append, reader_weights=tuned[1], reader=str(tmp_path))
    assert model.hub_reader.is_pending
    assert not any("reader" in message for message in told)
    for _ in range(2):
        *_, trace = run(QUESTION, RunInputs(), model, MemoryKnowledge())
        assert (trace.reader, len(trace.answers)) == ("own", 1)
    assert sum("reader folder" in message for message in told) == 1
    assert not model.hub_reader.is_pending


def test_the_two_kinds_of_weights_are_not_mistaken_for_each_other(tuned, tiny_weights):
    with pytest.raises(HoplensError, match="a reader alone"):
        load_model(tuned[1])
    with pytest.raises(HoplensError, match="holds no reader"):
        load_model(tiny_weights, reader_weights=tiny_weights)


def test_a_download_reports_its_megabytes():
    told = []
    bar = _progress("some/reader", told.append)(desc="Downloading bytes", total=60_000_000)
    for _ in range(6):
        bar.update(10_000_000)
    assert told == ["Fetching some/reader: 30 of 60 MB.", "Fetching some/reader: 50 of 60 MB."]
