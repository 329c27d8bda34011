import pytest

from labeling.jobs.kinds import KINDS, job_kind, load_job_kinds


@pytest.fixture
def kind():
    """Declares kinds of job, which are the only ones for the length of the test."""
    load_job_kinds()  # A module that was first imported during the test would lose its kinds for good.
    real = dict(KINDS)
    KINDS.clear()
    yield lambda work=lambda job, progress: None, name="test", **options: job_kind(name, "A test", **options)(work)
    KINDS.clear()
    KINDS.update(real)
