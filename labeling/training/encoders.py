"""Which encoder a study uses, and whether it is there yet."""

from functools import partial
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Count, Q

from labeling.jobs.kinds import Progress
from labeling.models import EncoderStatus, Study
from learning.hub import EncoderUnavailable, default_encoder

if TYPE_CHECKING:
    from learning.encoder import Encoder

NO_ENCODER = "none"

_loaded: dict[str, "Encoder"] = {}
# A worker keeps to one core, which leaves the others to the annotators and to other workers.
_threads = 1


def use_every_core() -> None:
    """For a command, whose user is waiting. 0 leaves the number to CTranslate2, which heeds OMP_NUM_THREADS."""
    global _threads
    _threads = 0


def encoder_source(language: str) -> str:
    """A hub name or a folder; empty where the installation has turned the encoder off."""
    return "" if settings.ENCODER.lower() == NO_ENCODER else settings.ENCODER or default_encoder(language)


def load_encoder(source: str, progress: Progress) -> "Encoder":
    """Downloads it on first use, or raises EncoderUnavailable. A process keeps the one that it used last."""
    from learning.encoder import Encoder

    encoder = _loaded.get(source)
    if encoder is None:
        progress("Loading the encoder")
        encoder = Encoder(source, settings.MODEL_CACHE, partial(progress, f"Fetching {source}"), _threads)
        _loaded.clear()
        _loaded[source] = encoder
    return encoder


def fetch_encoder(study: Study, progress: Progress) -> "Encoder | None":
    """The study's encoder, or None with the reason left in its status."""
    source = encoder_source(study.language)
    if not source:
        return None
    try:
        encoder, problem = load_encoder(source, progress), ""
    except EncoderUnavailable as error:
        encoder, problem = None, str(error)
    if (status := encoder_status(study)) is None or status.problem != problem:
        EncoderStatus.objects.update_or_create(study=study, defaults={"source": source, "problem": problem})
    return encoder


def encoder_status(study: Study) -> EncoderStatus | None:
    """None until the encoder that the study now wants has been tried."""
    return EncoderStatus.objects.filter(study=study, source=encoder_source(study.language)).first()


def encoder_at_hand(study: Study, progress: Progress) -> "Encoder | None":
    """The study's encoder, if nobody has to wait for its download."""
    status = encoder_status(study)
    return fetch_encoder(study, progress) if status and not status.problem else None


def embedding_progress(study: Study) -> tuple[int, int]:
    """How many of the study's chunks are embedded, and how many there are."""
    counts = study.chunks.aggregate(done=Count("pk", filter=~Q(file="")), total=Count("pk"))
    return counts["done"], counts["total"]
