import pytest

from labeling.intake.commands import import_paths
from labeling.reading.choices import Choices


@pytest.fixture(autouse=True)
def committed_rows(transactional_db):
    """A job's heartbeat uses a second connection, which must see the job."""


@pytest.fixture
def load(study, write):
    """Import a file with this content into the study."""
    return lambda content, name="tweets.csv", **given: import_paths(
        study.slug, [write(content, name)], Choices(**given)
    )
