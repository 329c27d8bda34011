"""Which pretrained model a study uses, and where its files come from. Light enough for the web process."""

import io
import os
from collections.abc import Callable
from pathlib import Path

from learning.lexicon import is_english

ENGLISH_ENCODER = "intfloat/e5-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PROBE_SECONDS = 5

# Called with the amount done and the amount in all.
Progress = Callable[[int, int], object]


class EncoderUnavailable(Exception):
    """A pretrained model cannot be fetched or run. The message names the cause in one line."""


def default_encoder(language: str) -> str:
    return ENGLISH_ENCODER if is_english(language) else MULTILINGUAL_ENCODER


def fetch(source: str, filename: str, progress: Progress | None = None) -> Path:
    """One file of a model. `source` is a local folder or a name on the Hugging Face hub."""
    folder = Path(source).expanduser()
    if not folder.is_dir():
        return _download(source, filename, progress)
    if not (folder / filename).is_file():
        raise EncoderUnavailable(f"The model folder {source} has no {filename}.")
    return folder / filename


def _download(name: str, filename: str, progress: Progress | None) -> Path:
    # The client reads this on import. Otherwise it tells the hub about the programs around it.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), disable=False)

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if progress and self.total:
                progress(int(self.n), int(self.total))

    try:
        if isinstance(cached := hub.try_to_load_from_cache(name, filename), str):
            return Path(cached)
        # Without a network the download retries for half a minute; this request fails at once.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, filename), timeout=PROBE_SECONDS)
        return Path(hub.hf_hub_download(name, filename, tqdm_class=Bar))
    except Exception as error:  # The hub's errors and those of its HTTP client have no common base.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise EncoderUnavailable(f"{name} is not a folder, and its {filename} could not be fetched: {cause}") from error
