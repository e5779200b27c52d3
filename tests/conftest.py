"""A tiny untrained model for most tests, the shipped one for the few that need real answers, and both databases."""

import os
import socket
import string
import sys
from itertools import count
from pathlib import Path

import pytest
from postgres_server import postgres_server, programs

WORDS = ("what", "which", "who", "is", "the", "of", "in", "by", "was", "has", "currency", "capital", "river")


@pytest.fixture(scope="session", autouse=True)
def model_cache(request):
    """Exported graphs stay out of the user's cache, and are kept between test runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOPLENS_CACHE", os.fspath(request.config.cache.mkdir("models")))
        yield


@pytest.fixture(scope="session")
def new_postgres_url():
    """Each call gives an empty database. Their locale does not sort by code point, as most servers' do not."""
    if not (programs() or os.environ.get("CI")):
        pytest.skip("PostgreSQL is not installed.")
    import psycopg

    numbers = count()
    with postgres_server("fsync=off") as url, psycopg.connect(f"{url}/postgres", autocommit=True) as connection:

        def new_url():
            name = f"test{next(numbers)}"
            connection.execute(f"CREATE DATABASE {name} TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'")
            return f"{url}/{name}"

        yield new_url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_setting(request):
    """For `Project.create`. A test that uses it runs on both."""
    return request.getfixturevalue("new_postgres_url")() if request.param == "postgresql" else None


@pytest.fixture
def database_url(database_setting, tmp_path):
    from hoplens.db.engines import postgres_url

    return postgres_url(database_setting) if database_setting else f"sqlite:///{tmp_path / 'test.db'}"


@pytest.fixture
def two_processes():
    """In place of `hoplens`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        place = ["--master-addr", "127.0.0.1", "--master-port", str(probe.getsockname()[1])]
    folder = Path(sys.executable).parent
    return [folder / "torchrun", "--nproc-per-node", "2", *place, "--no-python", folder / "hoplens"]


def make_tiny_encoder(folder, seed):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *characters, *string.punctuation]
    pieces += [f"##{character}" for character in characters]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=48
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return make_tiny_encoder(tmp_path_factory.mktemp("tiny-encoder"), seed=0)


@pytest.fixture(scope="session")
def other_tiny_encoder(tmp_path_factory):
    return make_tiny_encoder(tmp_path_factory.mktemp("other-encoder"), seed=1)


@pytest.fixture(scope="session")
def tiny_weights(tiny_encoder, tmp_path_factory):
    import torch

    from hoplens.model.config import ModelConfig
    from hoplens.model.network.network import Network

    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("tiny-weights") / "tiny.safetensors"
    Network(ModelConfig(encoder=str(tiny_encoder), width=24, analysis_layers=1), tiny_encoder).save(path)
    return path


@pytest.fixture(scope="session")
def tiny_model(tiny_weights):
    from hoplens.model import load_model

    return load_model(tiny_weights)


@pytest.fixture(scope="session")
def shipped_model():
    from hoplens.model import load_model

    return load_model()


@pytest.fixture(scope="session")
def spacy_pipeline(tmp_path_factory):
    """A folder with a spaCy pipeline that has learnt one sentence by heart, in the style of spaCy's English ones."""
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("morphologizer")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    gold = {
        "pos": ["PROPN", "VERB", "ADP", "PROPN"], "heads": [1, 1, 1, 2], "deps": ["nsubj", "ROOT", "prep", "pobj"]
    }  # fmt: skip
    examples = [Example.from_dict(nlp.make_doc("Imre lives in Avel"), gold)]
    nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Avel"}])
    nlp.to_disk(folder := tmp_path_factory.mktemp("spacy-pipeline"))
    return folder
