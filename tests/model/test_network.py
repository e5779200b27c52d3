"""The weights file, and the graphs exported from it."""

import selectors
import socket

import numpy as np
import pytest
import torch
from huggingface_hub import constants as hub_constants
from safetensors.torch import load_file, save_file

from hoplens.annotations import HoplensError, Sentence
from hoplens.model import load_model
from hoplens.model.hub import encoder_folder
from hoplens.model.network.network import Network
from hoplens.model.pieces import EncoderInput, View
from hoplens.model.runtime.export import head_signatures
from hoplens.model.runtime.weights import SHIPPED_WEIGHTS, read_config, versions


@pytest.fixture
def network(tiny_weights, tiny_encoder):
    network = Network(read_config(tiny_weights), tiny_encoder)
    network.load(tiny_weights)
    return network.eval()


@torch.no_grad()
def test_each_graph_gives_what_its_module_gives_at_sizes_it_was_not_traced_with(network, tiny_model):
    sizes = {"words": 7, "words and root": 8, "sentences": 6, "rows": 9}
    for name, signature in head_signatures(network).items():
        inputs = {}
        for argument, (kind, *axes) in signature.items():
            shape = [sizes.get(axis, 4) if isinstance(axis, str) else axis for axis in axes]
            inputs[argument] = torch.randint(4, shape) if kind is int else torch.rand(shape)
            if "mask" in argument:
                inputs[argument] = torch.ones(shape)
                inputs[argument][-1, -1] = 0
        expected = network.get_submodule(name)(**inputs)
        found = tiny_model.heads[name](**{argument: value.numpy() for argument, value in inputs.items()})
        for got, wanted in zip(found, expected if isinstance(expected, tuple) else [expected], strict=True):
            np.testing.assert_allclose(got, wanted, rtol=1e-3, atol=2e-3, err_msg=name)


@torch.no_grad()
@pytest.mark.parametrize("view", View)
def test_the_exported_encoder_gives_the_same_vectors_batched_as_the_module_gives_singly(network, tiny_weights, view):
    exact, quick = load_model(tiny_weights, precision="fp32"), load_model(tiny_weights)
    inputs = [EncoderInput(["who", None, "river"]), EncoderInput(["what"], ["capital", "xyz", "of", "Zoë"])]
    for place, text in enumerate(inputs):
        expected = network.encoder.encode([text], view)[0][0]
        np.testing.assert_allclose(exact.encoder.encode(inputs, view)[0][place], expected, atol=1e-4)
        np.testing.assert_allclose(quick.encoder.encode(inputs, view)[0][place], expected, atol=0.05)


def test_a_missing_head_is_refused_unless_training_goes_on_from_it(network, tiny_weights, tmp_path):
    older = tmp_path / "older.safetensors"
    save_file({name: weight for name, weight in load_file(tiny_weights).items() if "ranker" not in name}, older)
    with pytest.raises(HoplensError, match="--start"):
        network.load(older)
    assert {name.partition(".")[0] for name in network.load(older, partly=True)} == {"ranker"}


@torch.no_grad()
def test_tuned_weights_survive_saving_and_only_their_own_version_changes(network, tiny_weights, tiny_encoder, tmp_path):
    tuned = next(weight for weight in network.tunable_encoder_weights().values() if weight.dim() == 2)
    tuned += torch.randn_like(tuned) / 10
    network.save(tmp_path / "tuned.safetensors")
    again = Network(network.config, tiny_encoder)
    again.load(tmp_path / "tuned.safetensors")
    torch.testing.assert_close(again.state_dict(), network.state_dict(), atol=2e-3, rtol=0)
    before, after = versions(tiny_weights), versions(tmp_path / "tuned.safetensors")
    assert before[0] != after[0]
    assert before[1] == after[1]


def test_another_encoder_of_the_same_shape_is_refused(tiny_weights, other_tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPLENS_CACHE", str(tmp_path))
    with pytest.raises(HoplensError, match="this is another one"):
        load_model(tiny_weights, str(other_tiny_encoder))
    assert not list(tmp_path.glob("encoder-*"))


def test_a_file_that_is_not_weights_is_named(tmp_path):
    (tmp_path / "notes.safetensors").write_text("notes")
    with pytest.raises(HoplensError, match=r"notes\.safetensors does not hold Hoplens weights"):
        load_model(tmp_path / "notes.safetensors")


def test_an_unreachable_hub_gives_one_message_with_the_remedy(monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.snapshot_download", unreachable)
    with pytest.raises(HoplensError, match=r"could not be fetched.*HOPLENS_ENCODER"):
        encoder_folder("someone/uncached-encoder")


@pytest.mark.parametrize(
    ("tokenizer", "is_fetched"),
    [(["tokenizer.json"], False), (["vocab.json", "merges.txt"], False), (["vocab.json"], True)],
)
def test_a_whole_model_in_the_cache_is_not_fetched_again(monkeypatch, tmp_path, tokenizer, is_fetched):
    for name in ("config.json", "model.safetensors", *tokenizer):
        (tmp_path / name).touch()
    told, fetched = [], []
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda _, name: str(tmp_path / name))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, **_: fetched.append(name) or tmp_path)
    assert encoder_folder("some/reader", "reader", told.append) == tmp_path
    assert fetched == ["some/reader"] * is_fetched
    assert told == ["Fetching the reader some/reader. This happens once."] * is_fetched


def test_a_huge_hub_timeout_is_cut_to_one_that_sockets_take(monkeypatch, tmp_path):
    def wait_as_the_client_does(*_, **__):
        first, second = socket.socketpair()
        with first, second, selectors.DefaultSelector() as selector:
            selector.register(first, selectors.EVENT_WRITE)
            selector.select(hub_constants.HF_HUB_ETAG_TIMEOUT)
        return tmp_path

    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).touch()
    monkeypatch.setattr(hub_constants, "HF_HUB_ETAG_TIMEOUT", 10**9)
    monkeypatch.setattr("huggingface_hub.snapshot_download", wait_as_the_client_does)
    assert encoder_folder("someone/uncached-encoder") == tmp_path


def test_an_exported_model_loads_without_its_encoder(tiny_model, tiny_weights, tmp_path):
    offline = load_model(tiny_weights, str(tmp_path / "gone"))
    assert offline.analyze([Sentence("Who is it?")]) == tiny_model.analyze([Sentence("Who is it?")])


def test_the_shipped_weights_stay_under_30_mb():
    assert sum(path.stat().st_size for path in SHIPPED_WEIGHTS.parent.iterdir()) < 30e6
