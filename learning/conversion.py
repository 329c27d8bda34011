"""Turns a BERT checkpoint in safetensors into an int8 CTranslate2 model, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file
from tokenizers import BertWordPieceTokenizer, Tokenizer

from learning.hub import EncoderUnavailable, Progress, fetch

Weights = dict[str, np.ndarray]


def convert(source: str, depth: float, folder: Path, progress: Progress | None) -> None:
    """Write all that `Bert` loads into `folder`: the model, its tokenizer, its settings and any classifier head."""
    config = json.loads(fetch(source, "config.json").read_bytes())
    if config.get("model_type") != "bert" or config.get("hidden_act") != "gelu":
        raise EncoderUnavailable(f"{source} is not a BERT model, the only kind that Goldfinch runs.")
    config["num_hidden_layers"] = round(config["num_hidden_layers"] * depth)
    _tokenizer(source).save(str(folder / "tokenizer.json"))
    weights = _read_weights(fetch(source, "model.safetensors", progress))
    spec = transformer_spec.TransformerEncoderModelSpec(_encoder_spec(config, weights))
    # The model is fed token ids, so the vocabulary only has to have the right size.
    spec.register_vocabulary([str(number) for number in range(spec.get_vocabulary_size())])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    (folder / "bert.json").write_text(json.dumps(config))
    head: dict[str, Any] = {name: array for name, array in weights.items() if name.startswith("classifier.")}
    np.savez(folder / "head.npz", **head)


def _tokenizer(source: str) -> Tokenizer | BertWordPieceTokenizer:
    try:
        return Tokenizer.from_file(str(fetch(source, "tokenizer.json")))
    except EncoderUnavailable:
        settings = json.loads(fetch(source, "tokenizer_config.json").read_bytes())
        return BertWordPieceTokenizer(str(fetch(source, "vocab.txt")), lowercase=settings.get("do_lower_case", True))


def _read_weights(path: Path) -> Weights:
    """The weights under today's names: older checkpoints call a norm's weight and bias gamma and beta."""
    return {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): np.asarray(array, np.float32)
        for name, array in load_file(path).items()
    }


def _encoder_spec(config: dict[str, Any], weights: Weights) -> transformer_spec.TransformerEncoderSpec:
    spec = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    spec.scale_embeddings = False
    spec.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token is of the first segment, so that segment's vector can be added to the positions once.
    segment = weights["embeddings.token_type_embeddings.weight"][0]
    spec.position_encodings.encodings = weights["embeddings.position_embeddings.weight"] + segment
    _set_norm(spec.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(spec.layer):
        name = f"encoder.layer.{number}"
        attention = layer.self_attention
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        _set_linear(attention.linear[0], weights, *projections)
        _set_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
        _set_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
        _set_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
        _set_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
        _set_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")
    return spec


def _set_linear(spec: common_spec.LinearSpec, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(spec: common_spec.LayerNormSpec, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
