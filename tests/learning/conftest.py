import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from learning.examples import Examples

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "love", "hate", "the", "phone", "network", "but", "sentiment", ":"]
WIDTH, LAYERS, HEADS = 32, 2, 4
WORDS = [["awful", "hate", "terrible"], ["meeting", "schedule", "tuesday"], ["great", "love", "wonderful"]]


@pytest.fixture
def bert_weights():
    """A small BERT with random weights."""
    shapes = {
        "embeddings.word_embeddings.weight": (len(VOCABULARY), WIDTH),
        "embeddings.position_embeddings.weight": (128, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    parts = {"embeddings.LayerNorm": (WIDTH,)}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts |= {f"{layer}.{norm}.LayerNorm": (WIDTH,) for norm in ("attention.output", "output")}
        for linear in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{layer}.attention.{linear}"] = (WIDTH, WIDTH)
        parts |= {f"{layer}.intermediate.dense": (2 * WIDTH, WIDTH), f"{layer}.output.dense": (WIDTH, 2 * WIDTH)}
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    rng = np.random.default_rng(0)
    return {
        name: rng.normal(name.endswith("LayerNorm.weight"), 0.2, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


@pytest.fixture
def bert_folder(tmp_path, bert_weights):
    folder = tmp_path / "bert"
    folder.mkdir()
    save_file(bert_weights, folder / "model.safetensors")
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    config = {"model_type": "bert", "hidden_act": "gelu", "max_position_embeddings": 128, **sizes}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text("{}")
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    return folder


@pytest.fixture(scope="session")
def tweets():
    """Makes negative, neutral and positive texts of filler and one telling word, with vectors to match."""

    def make(count, seed=0, noise=0.0, vectors=True):
        rng = np.random.default_rng(seed)
        labels = rng.integers(3, size=count)
        texts = [f"{rng.choice(WORDS[label])} {' '.join(map(str, rng.integers(500, size=6)))}" for label in labels]
        points = np.column_stack([2 * np.eye(3, 12)[labels], labels - 1, labels != 1]) + rng.normal(0, 1, (count, 14))
        labels = np.where(rng.random(count) < noise, rng.integers(3, size=count), labels)
        return Examples(texts, points.astype(np.float16) if vectors else None), labels

    return make
