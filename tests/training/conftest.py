import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from labeling.studies.lifecycle import create_study
from labeling.training import encoders
from learning.encoder import Encoder
from tests.builders import add_tweets
from tests.training.texts import CUES, FILLERS, decide, made_up, train

WIDTH = 16


@pytest.fixture
def study(transactional_db):
    """Committed, because a job's heartbeat comes from a second connection."""
    return create_study("demo", None)


@pytest.fixture
def tweets(study):
    """Of these 150, the first 60 are labelled."""
    tweets = add_tweets(study, made_up(150))
    decide(tweets[:60])
    return tweets


@pytest.fixture
def run(study, tweets):
    return train(study)


def write_bert(folder, seed=0):
    """A real BERT, but with one narrow layer of random weights."""
    rng = np.random.default_rng(seed)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *FILLERS, *(cue for cues in CUES.values() for cue in cues)]
    rows = {"word": len(words), "position": 128, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": rng.normal(size=(size, WIDTH)) for name, size in rows.items()}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in [*attention, "intermediate.dense", "output.dense"]:
        weights[f"encoder.layer.0.{name}.weight"] = rng.normal(size=(WIDTH, WIDTH)) / WIDTH
        weights[f"encoder.layer.0.{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "max_position_embeddings": 128}
    folder.mkdir(exist_ok=True)
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 2}))
    (folder / "tokenizer_config.json").write_text("{}")
    (folder / "vocab.txt").write_text("\n".join(words))
    return str(folder)


@pytest.fixture
def make_bert(tmp_path, settings):
    settings.MODEL_CACHE = tmp_path / "models"
    return lambda name, seed=0: write_bert(tmp_path / name, seed)


@pytest.fixture
def encoder(settings, make_bert):
    settings.ENCODER = make_bert("bert")
    return encoders.load_encoder(settings.ENCODER, lambda *_: None)


@pytest.fixture
def embedded(monkeypatch):
    """Every text that goes through the encoder, which still does its work."""
    texts, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, batch: texts.extend(batch) or embed(self, batch))
    return texts
