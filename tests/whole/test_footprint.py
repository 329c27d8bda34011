"""What each process may import, which is what keeps an idle server small."""

import pytest

LOADED = "import sys; print(*sorted({names!r} & set(sys.modules)))"
MODEL_LIBRARIES = {"sklearn", "scipy", "ctranslate2", "nltk", "pyarrow"}


@pytest.mark.parametrize(
    ("start", "unwanted"),
    [
        ("import annotator.web, annotator.urls", MODEL_LIBRARIES | {"celery"}),
        ("import annotator.worker; annotator.worker.load_job_kinds()", MODEL_LIBRARIES | {"numpy"}),
    ],
)
def test_a_process_starts_without_the_libraries_that_it_may_never_need(installation, start, unwanted):
    assert installation.python(f"{start}; {LOADED.format(names=unwanted | {'django'})}") == "django"
