import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from learning.bert import Bert
from learning.encoder import Encoder, readable
from learning.hub import EncoderUnavailable
from learning.targets import Target


def reference_states(weights, ids, layers=2, heads=4):
    """BERT's forward pass, in plain floating point."""

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, segment = (weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type"))
    x = norm(word[ids] + position[: len(ids)] + segment[0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        q, k, v = (np.split(linear(x, f"{layer}.attention.self.{n}"), heads, 1) for n in ("query", "key", "value"))
        mixed = np.hstack([softmax(a @ b.T / a.shape[1] ** 0.5, axis=1) @ c for a, b, c in zip(q, k, v, strict=True)])
        x = norm(x + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        hidden = linear(x, f"{layer}.intermediate.dense")
        x = norm(x + linear(hidden * (1 + erf(hidden / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
    return x


@pytest.mark.parametrize(("depth", "layers"), [(1, 2), (0.5, 1)])
def test_token_states_match_a_plain_forward_pass_in_the_order_given(bert_folder, bert_weights, tmp_path, depth, layers):
    texts = ["love", "hate the network but love the phone", "", "phone " * 500]
    results = list(Bert(str(bert_folder), tmp_path / "cache", depth=depth).token_states(texts))
    assert [len(states) for _, states in results] == [3, 9, 2, 128]
    for encoding, states in results:
        assert np.abs(states - reference_states(bert_weights, encoding.ids, layers)).mean() < 0.03


def test_workers_that_start_together_share_one_conversion(bert_folder, tmp_path):
    cache = tmp_path / "cache"
    with ThreadPoolExecutor(4) as workers:
        vectors = list(workers.map(lambda _: Encoder(str(bert_folder), cache).embed(["love"]), range(4)))
    assert all(np.array_equal(vectors[0], other) for other in vectors)
    assert sum(path.is_dir() for path in cache.iterdir()) == 1


def test_new_weights_in_a_folder_give_a_new_key(bert_folder, bert_weights, tmp_path):
    before = Encoder(str(bert_folder), tmp_path / "cache").key
    save_file({name: -array for name, array in bert_weights.items()}, bert_folder / "model.safetensors")
    assert Encoder(str(bert_folder), tmp_path / "cache").key != before


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", '{"model_type": "gpt2"}', "not a BERT model"),
        ("config.json", "{", "could not be converted"),
        ("model.safetensors", "cut short", "could not be converted"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("tokenizer.json", "{}", "could not be converted"),
    ],
)
def test_a_folder_that_cannot_be_run_is_refused_with_its_cause(bert_folder, tmp_path, file, content, cause):
    (bert_folder / file).unlink(missing_ok=True)
    if content:
        (bert_folder / file).write_text(content)
    with pytest.raises(EncoderUnavailable, match=cause):
        Encoder(str(bert_folder), tmp_path / "cache")


def test_every_text_and_target_gets_a_finite_vector(bert_folder, tmp_path):
    encoder = Encoder(str(bert_folder), tmp_path / "cache")
    long = "the " * 2000
    targets = [
        Target("", "phone"),
        Target("love it", "phone"),
        Target(f"{long}phone", "phone"),
        Target("a b", "", [(1, 2)]),
    ]
    assert np.isfinite(encoder.embed(["", "😍", long])).all()
    assert np.isfinite(encoder.embed_targets(targets)).all()
    assert encoder.embed([]).shape == (0, 34)


def test_the_encoder_reads_emoji_by_name():
    assert readable("@ann sooooo 😡 https://example.org").split() == ["@user", "soo", "pouting", "face", "http"]


class HubHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return str(Path(self.directory, Path(path).name))

    def end_headers(self):
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", sha256(self.path.encode()).hexdigest())
        super().end_headers()


def load_from_hub(port, tmp_path):
    """The hub's client reads its address on import, so this needs a process of its own."""
    script = (
        "import pathlib, sys; from learning.encoder import Encoder; "
        "Encoder('owner/tiny', pathlib.Path(sys.argv[1]), lambda *done: print(list(done)))"
    )
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(tmp_path / "hub"), "NO_PROXY": "127.0.0.1"}
    command = [sys.executable, "-c", script, tmp_path / "cache"]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)


def test_a_download_reports_its_progress_and_asks_only_for_the_model(bert_folder, tmp_path, capsys):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(HubHandler, directory=bert_folder)) as hub:
        Thread(target=hub.serve_forever).start()
        result = load_from_hub(hub.server_port, tmp_path)
        hub.shutdown()
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == [(bert_folder / "model.safetensors").stat().st_size] * 2
    requests = [line for line in capsys.readouterr().err.splitlines() if "HTTP/" in line]
    assert requests
    assert all("/owner/tiny/resolve/" in line for line in requests)


def test_without_a_network_the_error_names_the_model_and_nothing_is_retried(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        result = load_from_hub(refusing.getsockname()[1], tmp_path)
    assert "EncoderUnavailable: owner/tiny is not a folder" in result.stderr.splitlines()[-1]
    assert "Retrying" not in result.stderr
